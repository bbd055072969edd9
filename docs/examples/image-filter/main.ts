// npx tsx main.ts [radius] < photo.pgm > blurred.pgm
import { buffer } from 'node:stream/consumers';
import { createPool, sharedArray } from 'skua';
import type * as tasks from './tasks.js';

const file = await buffer(process.stdin);
const header = /^P5\s+(\d+)\s+(\d+)\s+255\s/.exec(file.toString('latin1', 0, 100));
if (header === null) throw new Error('The input must be an 8-bit binary PGM image without comments.');
const image = {
  width: Number(header[1]),
  height: Number(header[2]),
  pixels: sharedArray(Uint8Array, file.subarray(header[0].length)),
};

const pool = await createPool<typeof tasks>(new URL('./tasks.js', import.meta.url));
const blurred = await pool.tasks.blur(image, Number(process.argv[2] ?? 3));
await pool.close();

process.stdout.write(header[0]);
process.stdout.write(blurred.pixels);

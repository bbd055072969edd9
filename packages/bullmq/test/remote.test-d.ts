import { connect, serve } from '@skua/bullmq';
import { createPool } from '@skua/sab';
import { expectTypeOf } from 'vitest';

type Module = { scale(item: number, factor: number): Promise<number> };
const options = { connection: {} };

const remote = await connect<Module>('queue', options);
expectTypeOf(remote.tasks.scale(1, 2)).toEqualTypeOf<Promise<number>>();
expectTypeOf(remote.run('scale', [1, 2])).toEqualTypeOf<Promise<number>>();
expectTypeOf(remote.map('scale', [1], { args: [2] })).toEqualTypeOf<Promise<number[]>>();
// @ts-expect-error There is no such task.
remote.run('other', []);

await serve(await createPool<Module>('file:///tasks.js'), 'queue', options);

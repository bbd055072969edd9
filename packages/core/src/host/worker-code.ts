import { Buffer } from 'node:buffer';
import type { CodeCache, Orders } from '../shared/messages.js';

declare const WORKER_FUNCTION: string;
declare const WORKER_ENCODING: BufferEncoding;

/** Several times what V8 needs. Only what it uses takes memory. */
const CACHE_BYTES = 2 ** 20;
const runsOnNode = (process.versions.bun ?? process.versions.deno) === undefined;

let code: SharedArrayBuffer | undefined;
let cache: CodeCache | undefined;

/** The code is in shared memory, so that no worker has a copy of it besides the text that V8 keeps. */
export function workerCode(threads: number): Pick<Orders, 'code' | 'cache'> {
  if (code === undefined) {
    const text = WORKER_FUNCTION;
    code = new SharedArrayBuffer(Buffer.byteLength(text, WORKER_ENCODING));
    Buffer.from(code).write(text, WORKER_ENCODING);
  }
  // Making the cache would only slow a lone worker.
  if (threads > 1 && runsOnNode) {
    cache ??= {
      size: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)),
      bytes: new Uint8Array(new SharedArrayBuffer(CACHE_BYTES)),
    };
  }
  return { code, cache };
}

import { createHash } from 'node:crypto';
import { currentTask } from 'skua';

/** SHA-256, applied `rounds` times. */
export function hash(data: Buffer, rounds: number): string {
  const task = currentTask();
  let digest = data;
  // Once the call is cancelled its result is dropped, so any result will do.
  for (let round = 0; round < rounds && !task.cancelled; round++) {
    digest = createHash('sha256').update(digest).digest();
  }
  return digest.toString('hex');
}

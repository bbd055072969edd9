/**
 * Every fork and join stores a pointer to a frame. While V8 keeps the frame in its young generation, each such
 * store calls the write barrier, which doubles the cost of a fork. Two collections move the frame out, but a
 * storm of forks may allocate nothing and so never cause one. So after new frames are made, each beat
 * allocates a little, until the young generation has turned over twice.
 */
import { loadV8 } from '../shared/lazy-v8.js';
import { stack } from './frames.js';

const ARRAY_LENGTH = 8192;
const ARRAYS_PER_BEAT = 4;

const state = { frames: 0, bytesLeft: 0, garbage: [] as unknown[] };

export function ageFrames(): void {
  if (state.frames !== stack.size) {
    state.frames = stack.size;
    // The size covers both halves of the space, and one half fills between collections.
    const young = loadV8()
      .getHeapSpaceStatistics()
      .find(({ space_name }) => space_name === 'new_space');
    state.bytesLeft = 1.5 * (young?.space_size ?? 0);
  }
  for (let i = 0; i < ARRAYS_PER_BEAT && state.bytesLeft > 0; i++) {
    state.garbage = new Array(ARRAY_LENGTH);
    state.bytesLeft -= ARRAY_LENGTH * 8;
  }
}

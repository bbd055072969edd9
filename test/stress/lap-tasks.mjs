import { fork, join } from '@skua/core';

export const echo = (value) => value;

/** Forks until the handles, which are numbers underneath, have started again. Says how many that took. */
export function forkPastTheLap() {
  let count = 0;
  for (let previous = 0, laps = 0; laps < 50_000; count++) {
    const handle = fork(echo, count & 1023);
    if (laps > 0 || handle < previous) laps++;
    previous = handle;
    if (join(handle) !== (count & 1023)) throw new Error(`Fork ${count} gave a wrong answer.`);
  }
  return count;
}

/** Holds handles at each of `depth` levels meanwhile. Gives the count of forks, and what each handle gave. */
export function holdAcrossTheLap(depth) {
  const used = fork(echo, 0);
  join(used);
  const held = Array.from({ length: 40 }, (_, i) => fork(echo, i % 2 ? i : { i }));
  const { forks, answers } =
    depth === 0 ? { forks: forkPastTheLap(), answers: [] } : holdAcrossTheLap(depth - 1);
  const later = fork(echo, 'later');
  const mine = held.map((_, i) => join(held[(i * 7) % 40])).map((value) => value.i ?? value);
  return { forks, answers: [...answers, [...mine, join(later), codeOf(() => join(used))]] };
}

function codeOf(action) {
  try {
    action();
  } catch (error) {
    return error.code;
  }
}

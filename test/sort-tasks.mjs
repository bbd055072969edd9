import { fork, join, parallelSort } from '@skua/core';

export function sort(array) {
  parallelSort(array);
}

export function sortBoth(first, second) {
  const other = fork(sort, second);
  sort(first);
  join(other);
}

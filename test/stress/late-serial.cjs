// A worker's first random number picks its first fork handle. This one is 100,000 short of the last.
const { random } = Math;
Math.random = () => {
  Math.random = random;
  return (2 ** 30 - 2 ** 20 - 100_000) / 2 ** 29;
};

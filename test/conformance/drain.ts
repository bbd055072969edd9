/** Everything that `take` gives until it reports an empty queue. */
export function drain(take: () => number): number[] {
  const ids = [];
  for (let id = take(); id !== 0; id = take()) ids.push(id);
  return ids;
}

/** An integer read from doubles can reach a task boxed, and V8 would then compile the task's arithmetic for doubles. */
export function unboxed(value: number): number {
  const integer = value | 0;
  return integer === value && !Object.is(value, -0) ? integer : value;
}

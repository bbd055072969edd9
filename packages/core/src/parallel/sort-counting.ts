/** Sorts elements of one or two bytes by counting each bit pattern. That outruns any split over threads. */
export function countingSort(bits: Uint8Array | Uint16Array, isFloat: boolean, isUnsigned: boolean): void {
  const patterns = 2 ** (8 * bits.BYTES_PER_ELEMENT);
  const sign = patterns / 2;
  const counts = new Uint32Array(patterns);
  for (let i = 0; i < bits.length; i++) counts[bits[i]!]!++;
  for (let rank = 0, start = 0; rank < patterns; rank++) {
    let pattern = isUnsigned ? rank : rank ^ sign;
    if (isFloat && rank < sign) pattern = patterns - 1 - rank;
    const end = start + counts[pattern]!;
    // A call to `fill` only pays for a long run.
    if (end - start > 64) bits.fill(pattern, start, end);
    else for (let i = start; i < end; i++) bits[i] = pattern;
    start = end;
  }
}

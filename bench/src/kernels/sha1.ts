/** SHA-1 (FIPS 180-4) of a message that fits one block, as integers in and integers out. */

const INITIAL = [0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0].map((word) => word | 0);
const CONSTANTS = [0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6].map((word) => word | 0);

/** The last digest. Leaving it here saves an allocation for each hash. */
export const digest = new Int32Array(5);

const rotated = (word: string, bits: number) => `(${word} << ${bits} | ${word} >>> ${32 - bits})`;

function round(index: number): string {
  // The five variables swap roles from round to round, instead of swapping values.
  const [a, b, c, d, e] = [0, 1, 2, 3, 4].map((role) => `h${(role + 80 - index) % 5}`);
  const word = (ago: number) => `w${(index - ago) & 15}`;
  const stage = Math.floor(index / 20);
  const parity = `${b} ^ ${c} ^ ${d}`;
  const mixed = [`${d} ^ ${b} & (${c} ^ ${d})`, parity, `${b} & ${c} | ${d} & (${b} | ${c})`, parity][stage];
  const schedule = `${word(0)} ^= ${word(3)} ^ ${word(8)} ^ ${word(14)}; ${word(0)} = ${rotated(word(0), 1)};`;
  return `${index < 16 ? '' : schedule}
    ${e} = ${e} + ${rotated(a!, 5)} + (${mixed}) + ${CONSTANTS[stage]} + ${word(0)} | 0;
    ${b} = ${rotated(b!, 30)};`;
}

/**
 * Makes a function that hashes `length` big-endian words into `digest`. Its rounds are written out, as a C
 * compiler would unroll them: V8 does not, and a slow hash would hide the scheduler.
 */
export function sha1Of(length: number): (...words: number[]) => void {
  const words = Array.from({ length: 16 }, (_, index) => `w${index}`);
  const padding = (index: number) => (index === length ? 1 << 31 : index === 15 ? 32 * length : 0);
  const source = `return function sha1(${words.slice(0, length)}) {
    let ${words.map((word, index) => `${word} = ${padding(index)}`).slice(length)};
    let ${INITIAL.map((value, index) => `h${index} = ${value}`)};
    ${Array.from({ length: 80 }, (_, index) => round(index)).join('')}
    ${INITIAL.map((value, index) => `digest[${index}] = h${index} + ${value};`).join('')}
  }`;
  return new Function('digest', source)(digest);
}

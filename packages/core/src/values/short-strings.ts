// Short strings as UTF-16 code units, two to a word.
import { SHORT_STRING_LENGTH } from './tags.js';

export function shortWords(length: number): number {
  return (length + 1) >> 1;
}

/** Returns the position after the text. */
export function packShort(text: string, words: Int32Array, start: number): number {
  const { length } = text;
  let at = start;
  let i = 0;
  for (; i + 1 < length; i += 2) words[at++] = text.charCodeAt(i) | (text.charCodeAt(i + 1) << 16);
  if (i < length) words[at++] = text.charCodeAt(i);
  return at;
}

/** One array per length, to make a flat string in one call and with no garbage. */
const unitsByLength = Array.from({ length: SHORT_STRING_LENGTH + 1 }, (_, length) =>
  Array.from({ length }, () => 0),
);

export function unpackShort(words: Int32Array, start: number, length: number): string {
  const units = unitsByLength[length]!;
  let at = start;
  let i = 0;
  for (; i + 1 < length; i += 2) {
    const pair = words[at++]!;
    units[i] = pair & 0xffff;
    units[i + 1] = pair >>> 16;
  }
  if (i < length) units[i] = words[at]!;
  return String.fromCharCode.apply(undefined, units);
}

export const THEME = {
  light: { paper: '#ffffff', ink: '#1f2328' },
  dark: { paper: '#0d1117', ink: '#e6edf3' },
};

/** For sequential code, and for marks that stand for no contender. */
export const NEUTRAL = '#8b949e';

// Mid-tones, which show on both papers. The first pattern that matches wins.
const COLOURS: readonly (readonly [RegExp, string])[] = [
  [/^sequential$/, NEUTRAL],
  [/^(bare-)?sab\b/, '#2f81f7'],
  [/^(bare-)?native\b/, '#e8830c'],
  [/^(bare-)?mutex\b/, '#c558c9'],
  [/^piscina$/, '#2da44e'],
  [/^tinypool$/, '#c2a800'],
  [/^poolifier$/, '#f0718f'],
  [/^workerpool$/, '#8d7b68'],
  [/^rust-mutex/, '#e58fb1'],
  [/^(rust|rayon)/, '#d6452f'],
  [/^tokio$/, '#c77d5e'],
  [/^go\b/, '#14b0c4'],
  [/^langgraph/, '#9a7fd1'],
  [/^python-free/, '#2a9d8f'],
  [/^python/, '#a3a317'],
  [/^locked-fifo$/, '#8b6be8'],
  [/^static-shards$/, '#b8860b'],
  [/^steal-one$/, '#1fa88a'],
  [/^fixed-victim$/, '#d9667a'],
];

/** A contender's colour depends on its name alone, so it is the same in every chart and every run. */
export function colourOf(contender: string): string {
  return COLOURS.find(([pattern]) => pattern.test(contender))?.[1] ?? '#6b8aa6';
}

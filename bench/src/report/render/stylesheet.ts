import { THEME } from '../charts/colours.js';

export const STYLESHEET = `
:root {
  color-scheme: light dark;
  --paper: ${THEME.light.paper}; --ink: ${THEME.light.ink}; --soft: #59636e; --line: #d1d9e0; --panel: #f6f8fa;
  --good: #1a7f37; --bad: #c1222e; --open: #855a00;
}
@media (prefers-color-scheme: dark) {
  :root {
    --paper: ${THEME.dark.paper}; --ink: ${THEME.dark.ink}; --soft: #9ba5b0; --line: #363d45; --panel: #161c24;
    --good: #4ac26b; --bad: #ff8182; --open: #d9ac3c;
  }
}
body {
  max-width: 50rem; margin: 0 auto; padding: 1rem 1rem 4rem; background: var(--paper); color: var(--ink);
  font: 1rem/1.55 system-ui, sans-serif; overflow-wrap: break-word;
}
h1, h2, h3 { line-height: 1.25; }
h1 { margin-bottom: 0.4rem; }
h1 + p { margin-top: 0; color: var(--soft); }
h2 { margin-top: 2.6rem; padding-bottom: 0.3rem; border-bottom: 1px solid var(--line); }
h3 { margin-top: 2rem; }
ul { padding-left: 1.25rem; }
li { margin: 0.3rem 0; }
code { font: 0.9em ui-monospace, monospace; }
pre { padding: 0.75rem 1rem; border-radius: 6px; background: var(--panel); overflow-x: auto; }
blockquote { margin: 1rem 0; padding: 0 1rem; border-left: 3px solid var(--open); color: var(--soft); }
figure { margin: 1.5rem 0; }
figure svg { display: block; max-width: 100%; height: auto; }
.narrow { display: none; }
.table { margin: 1rem 0; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 0.875rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.4rem 1rem 0.4rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
th { color: var(--soft); font-weight: 600; }
details { margin: 0.75rem 0; padding: 0.5rem 0.9rem; border-radius: 6px; background: var(--panel); }
summary { cursor: pointer; }
small { display: block; color: var(--soft); font-size: 0.9em; }
span.figure { white-space: nowrap; }
.badge { padding: 0.05rem 0.5rem; border: 1px solid; border-radius: 1rem; font-size: 0.8rem; white-space: nowrap; }
.good { color: var(--good); }
.bad { color: var(--bad); }
.open { color: var(--open); }
nav { display: none; }
@media (min-width: 80rem) {
  nav { display: grid; gap: 0.5rem; position: fixed; top: 2.6rem; left: calc(50% - 39rem); width: 11.5rem; }
  nav a { color: var(--soft); font-size: 0.85rem; line-height: 1.25; text-decoration: none; }
  nav a:hover { color: var(--ink); text-decoration: underline; }
}
@media (max-width: 38rem) {
  .wide { display: none; }
  .narrow { display: block; }
  pre { font-size: 0.8rem; }
  details figure { margin-inline: -0.9rem; }
  /* A row becomes a card, so that no column is off the screen. */
  thead { display: none; }
  table, tbody, tr { display: block; }
  tr { padding: 0.55rem 0; border-bottom: 1px solid var(--line); }
  td { display: block; padding: 0.08rem 0; border: 0; overflow-wrap: anywhere; }
  td:empty { display: none; }
  td:first-child { font-weight: 600; }
  td:not(:first-child)::before { content: attr(data-label) ": "; color: var(--soft); }
}
`;

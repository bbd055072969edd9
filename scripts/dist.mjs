import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** The files behind each entry of a manifest's `exports`, by their common name: `.` is `index`. */
export function entriesOf(manifest) {
  return Object.values(manifest.exports).flatMap(
    (entry) => /(\w+)\.js$/.exec(entry.import?.default)?.[1] ?? [],
  );
}

/** Replaces a file in one step, and only if it differs, so a program that is running never reads half of it. */
export function emit(path, text) {
  if (existsSync(path) && readFileSync(path, 'utf8') === text) return;
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, text);
  renameSync(draft, path);
}

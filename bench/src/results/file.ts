import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';
import { messageOf, UsageError } from '../usage-error.js';
import { RESULTS_VERSION, type Results, resultsSchema } from './schema.js';

const PROBLEMS_SHOWN = 5;

export function readResults(path: string): Results {
  let data: unknown;
  try {
    data = JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    throw new UsageError(
      `Cannot read ${path} as UTF-8 JSON: ${messageOf(error)}. "npm start" writes a new one.`,
    );
  }
  const newer = z.object({ version: z.number().gt(RESULTS_VERSION) }).safeParse(data);
  if (newer.success) {
    throw new UsageError(
      `${path} is in results format ${newer.data.version}, and this checkout reads format ${RESULTS_VERSION}. Update Skua to read it.`,
    );
  }
  const parsed = resultsSchema.safeParse(data);
  if (parsed.success) return parsed.data;
  const problems = z.prettifyError({ issues: parsed.error.issues.slice(0, PROBLEMS_SHOWN) });
  throw new UsageError(`${path} is not a Skua results file:\n${problems}`);
}

/** Writes a line for each cell, which keeps diffs readable, and never leaves a half-written file. */
export function writeResults(path: string, results: Results): void {
  const fields = Object.entries(results)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => {
      const text = Array.isArray(value)
        ? `[\n${value.map((item) => JSON.stringify(item)).join(',\n')}\n]`
        : JSON.stringify(value);
      return `"${key}":${text}`;
    });
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.partial`, `{\n${fields.join(',\n')}\n}\n`);
  renameSync(`${path}.partial`, path);
}

import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { Command } from '../plan/job.js';

const TIME_LIMIT_MS = 180_000;

/** A port that is ready to run. */
export interface Port {
  /** The contender and its cells follow these arguments. */
  command(contender: string): Command;
  readonly versions: Readonly<Record<string, string>>;
}

/** A path under `bench/ports/`. */
export function portPath(relative: string): string {
  return fileURLToPath(new URL(`../../ports/${relative}`, import.meta.url));
}

/** Resolves with what the program printed. A failure's message is one line that names the cause. */
export async function runTool(file: string, args: readonly string[], cwd?: string): Promise<string> {
  try {
    return (await promisify(execFile)(file, args, { cwd, timeout: TIME_LIMIT_MS })).stdout.trim();
  } catch (cause) {
    const { code, killed, stderr = '' } = cause as { code?: unknown; killed?: boolean; stderr?: string };
    if (code === 'ENOENT') throw new Error(`${file} was not found`, { cause });
    if (killed) throw new Error(`${file} did not finish in ${TIME_LIMIT_MS / 1000} s`, { cause });
    const lines = stderr.trim().split('\n');
    const complaint = lines.find((line) => /^error/i.test(line)) ?? lines.at(-1);
    throw new Error(`${file} failed: ${complaint?.trim().replace(/\.$/, '') || code}`, { cause });
  }
}

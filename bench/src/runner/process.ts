/** Runs one benchmark process and reads its lines. */
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { type Command, type Line, lineSchema } from '../plan/job.js';

const STDERR_KEPT = 4000;

export interface Limits {
  /** How long a process may go without finishing a cell. */
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
}

/** Resolves when the process has gone, with how it ended: the reason for any cell that it left unfinished. */
export function runProcess(command: Command, limits: Limits, onLine: (line: Line) => void): Promise<string> {
  const child = spawn(command.file, command.args, {
    cwd: command.cwd,
    env: { ...process.env, ...command.env },
    stdio: ['ignore', 'pipe', 'pipe'],
    signal: limits.signal,
    killSignal: 'SIGKILL',
  });
  let ending: string | undefined;
  let stderr = '';
  const watchdog = setTimeout(() => {
    ending = `no result within ${limits.timeoutMs / 1000} s (--timeout sets this limit)`;
    child.kill('SIGKILL');
  }, limits.timeoutMs);

  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-STDERR_KEPT);
  });
  createInterface({ input: child.stdout }).on('line', (text) => {
    const line = parseLine(text);
    if (!line) return;
    watchdog.refresh();
    onLine(line);
  });
  return new Promise((resolve) => {
    child.on('error', (error) => {
      ending ??= error.message;
    });
    child.on('close', (code, signal) => {
      clearTimeout(watchdog);
      const exit = `the process ended with ${signal ?? `code ${code}`} before it gave a result`;
      resolve(ending ?? [exit, complaint(stderr)].filter(Boolean).join(': '));
    });
  });
}

/** Tasks may log too, so whatever is not a cell's line is passed over. */
function parseLine(text: string): Line | undefined {
  try {
    return lineSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** The line of a crash's output that is most likely to name its cause. */
function complaint(stderr: string): string | undefined {
  const lines = stderr.trim().split('\n');
  return (lines.findLast((line) => /^[\w. ]*(error|panic)\b/i.test(line)) ?? lines.at(-1))?.trim();
}

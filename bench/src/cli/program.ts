/** What the benchmark's commands have in common. */
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command, InvalidArgumentError } from 'commander';
import { UsageError } from '../usage-error.js';

export const OUT = fileURLToPath(new URL('../../out', import.meta.url));
export const DOCS = fileURLToPath(new URL('../../../docs', import.meta.url));

/** npm runs scripts at the root of the checkout, and keeps the user's own folder in `INIT_CWD`. */
export function userPath(path: string): string {
  return resolve(process.env.INIT_CWD ?? '', path);
}

export function list(text: string): string[] {
  return text.split(',').map((item) => item.trim());
}

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1 to 999999.');
  return Number(text);
}

export function program(name: string): Command {
  return new Command(name)
    .showHelpAfterError()
    .option('--docs', 'also write results.json, report.md and the charts to docs/');
}

export async function runProgram(command: Command): Promise<void> {
  try {
    await command.parseAsync();
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
}

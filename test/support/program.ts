import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

/** Runs a program in a process of its own and gives its output. Rejects if it fails or does not end. */
export function runProgram(file: URL, args: string[] = [], nodeFlags: string[] = []) {
  return promisify(execFile)(process.execPath, [...nodeFlags, fileURLToPath(file), ...args], {
    timeout: 45_000,
    killSignal: 'SIGKILL',
    maxBuffer: 2 ** 26,
  });
}

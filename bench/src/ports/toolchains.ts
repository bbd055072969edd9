/** How each port is built, and what to tell a user who lacks its toolchain. */
import { fileURLToPath } from 'node:url';
import type { SuiteRequest } from '../plan/job.js';
import { langgraph, python } from './python.js';
import { type Port, portPath, runTool } from './tool.js';

export type ToolchainName = 'node' | 'addon' | 'rust' | 'go' | 'python' | 'langgraph' | 'pythonFree';

interface Toolchain {
  setUp(request: SuiteRequest): Promise<Port>;
  /** Absent where the error already says what to do. */
  readonly remedy?: string;
}

const typescript: Port = {
  command: () => ({
    file: process.execPath,
    args: [fileURLToPath(new URL('./agents/main.js', import.meta.url))],
  }),
  versions: {},
};

async function rust(): Promise<Port> {
  const cargo = (...args: string[]) => runTool('cargo', args, portPath('rust'));
  await cargo('build', '--quiet', '--release', '--locked', '--target-dir', 'target');
  const crates = await cargo('tree', '--locked', '--depth', '1', '--prefix', 'none');
  const measured = [...crates.matchAll(/^(rayon|tokio|crossbeam-deque) v(\S+)/gm)];
  const compiler = await runTool('rustc', ['--version'], portPath('rust'));
  return {
    command: () => ({ file: portPath('rust/target/release/skua-ports'), args: [] }),
    versions: {
      rustc: compiler.split(' ')[1]!,
      ...Object.fromEntries(measured.map((match) => match.slice(1))),
    },
  };
}

async function go(): Promise<Port> {
  const file = portPath('go/target/ports');
  await runTool('go', ['build', '-buildvcs=false', '-o', file, '.'], portPath('go'));
  const version = await runTool('go', ['env', 'GOVERSION'], portPath('go'));
  return { command: () => ({ file, args: [] }), versions: { go: version.replace(/^go/, '') } };
}

export const toolchains: Record<ToolchainName, Toolchain> = {
  node: { setUp: async () => typescript },
  addon: { setUp: () => import('@skua/native').then(() => typescript) },
  rust: { setUp: rust, remedy: 'Install Rust 1.85 or later from https://rustup.rs.' },
  go: { setUp: go, remedy: 'Install Go 1.22 or later from https://go.dev/dl.' },
  python: {
    setUp: (request) => python('standard', request.python),
    remedy: 'Put Python 3.11 or later, with a GIL, on PATH as python3, or pass --python PATH.',
  },
  langgraph: {
    setUp: (request) => langgraph(request.python),
    remedy:
      'LangGraph needs Python 3.11 or later with venv and pip, as python3 or --python PATH, and access to PyPI.',
  },
  pythonFree: {
    setUp: (request) => python('free-threaded', request.pythonFree),
    remedy:
      "Install free-threaded Python 3.13 or later (`uv python install 3.14t`, or conda-forge's python-freethreading), " +
      'then put it on PATH or pass --python-free PATH.',
  },
};

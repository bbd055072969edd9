/** Finds the two Python interpreters, and gives LangGraph a virtual environment. */
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { type Port, portPath, runTool } from './tool.js';

interface Interpreter {
  /** The real executable, past any version manager's shim. */
  readonly file: string;
  readonly version: string;
  readonly build: Build | 'too old';
}

type Build = 'standard' | 'free-threaded';

const DESCRIBE = `
import json, platform, sys, sysconfig
build = "free-threaded" if sysconfig.get_config_var("Py_GIL_DISABLED") else "standard"
build = build if sys.version_info >= (3, 11) else "too old"
print(json.dumps({"file": sys.executable, "version": platform.python_version(), "build": build}))`;

async function describe(file: string): Promise<Interpreter> {
  return JSON.parse(await runTool(file, ['-c', DESCRIBE]));
}

async function* onPath(): AsyncGenerator<string> {
  for (const folder of new Set(process.env.PATH?.split(delimiter))) {
    const names = await readdir(folder).catch(() => []);
    yield* names.filter((name) => /^python3(\.\d+t)?$/.test(name)).map((name) => join(folder, name));
  }
}

async function find(build: Build, chosen: string | undefined): Promise<Interpreter> {
  if (chosen !== undefined) {
    const found = await describe(chosen);
    if (found.build === build) return found;
    throw new Error(`${chosen} is Python ${found.version}, which is ${found.build}`);
  }
  for await (const file of onPath()) {
    // A version manager has shims for interpreters that are not active, and those fail.
    const found = await describe(file).catch(() => undefined);
    if (found?.build === build) return found;
  }
  throw new Error(`No ${build} Python is on PATH`);
}

function portOn(file: string, versions: Port['versions']): Port {
  return {
    command: (contender) => ({
      file,
      args: [portPath('python/main.py')],
      // An empty value leaves the build's default, whatever the user's environment says.
      env: { PYTHON_GIL: contender === 'python-free-gil-on' ? '1' : '' },
    }),
    versions,
  };
}

export async function python(build: Build, chosen: string | undefined): Promise<Port> {
  const { file, version } = await find(build, chosen);
  return portOn(file, { [build === 'standard' ? 'python' : 'python (free-threaded)']: version });
}

export async function langgraph(chosen: string | undefined): Promise<Port> {
  const { file, version } = await find('standard', chosen);
  const [venv, requirements] = [portPath('python/.venv'), portPath('python/requirements.txt')];
  const [venvPython, stamp] = [join(venv, 'bin/python'), join(venv, 'installed.txt')];
  const wanted = `${file} ${version}\n${await readFile(requirements, 'utf8')}`;
  if (wanted !== (await readFile(stamp, 'utf8').catch(() => ''))) {
    await runTool(file, ['-m', 'venv', '--clear', venv]);
    await runTool(venvPython, ['-m', 'pip', 'install', '--quiet', '--requirement', requirements]);
    await writeFile(stamp, wanted);
  }
  return portOn(venvPython, { python: version, langgraph: /^langgraph==(.+)$/m.exec(wanted)![1]! });
}

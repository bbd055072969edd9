// Builds what the root package ships. npm runs this before it packs the package or installs it from git.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const INSTALL =
  'npm install --workspace=packages --include-workspace-root --include=dev --ignore-scripts --no-save --no-audit --no-dry-run';
const BUILD = 'npm run build -- --filter=!@skua/bench';

// npm 10 runs `prepare` on `npm pack` even under --ignore-scripts.
if (process.env.npm_config_ignore_scripts !== 'true') {
  // A Rust that cannot build the addon must not fail an install that may never import it.
  const env = { ...process.env, SKUA_ADDON_OPTIONAL: '1' };
  // `npm pack` installs nothing, and may be the first command in a clone.
  const command = existsSync('node_modules/turbo') ? BUILD : `${INSTALL} && ${BUILD}`;
  process.exitCode = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2], env }).status ?? 1;
}

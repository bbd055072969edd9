// Builds what the root package ships. npm runs this before it packs the package or installs it from git.
import { spawnSync } from 'node:child_process';

// npm 10 runs `prepare` on `npm pack` even under --ignore-scripts.
if (process.env.npm_config_ignore_scripts !== 'true') {
  // A Rust that cannot build the addon must not fail an install that may never import it.
  const env = { ...process.env, SKUA_ADDON_OPTIONAL: '1' };
  const command = 'npm run build -- --filter=!@skua/bench';
  process.exitCode = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2], env }).status ?? 1;
}

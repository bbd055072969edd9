// Builds the Rust crate into dist/skua.<platform>.node. Without Rust the rest of Skua still builds.
import { spawnSync } from 'node:child_process';
import { NapiCli } from '@napi-rs/cli';

if (spawnSync('cargo', ['--version']).status === 0) {
  const { task } = await new NapiCli().build({
    manifestPath: '../../native/Cargo.toml',
    outputDir: 'dist',
    platform: true,
    release: true,
    noJsBinding: true,
    dts: 'skua.node.d.ts',
    cargoOptions: ['--locked'],
  });
  await task;
} else {
  console.log(
    '@skua/native: cargo was not found, so the addon was not built. Install Rust: https://rustup.rs',
  );
}

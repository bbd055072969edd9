// Builds the Rust crate into dist/skua.<platform>.node. Without Rust the rest of Skua still builds.
import { spawnSync } from 'node:child_process';
import { NapiCli } from '@napi-rs/cli';

const skip = (reason) => console.log(`@skua/native: the addon was not built. ${reason}`);

if (spawnSync('cargo', ['--version']).status === 0) {
  try {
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
  } catch (error) {
    if (!process.env.SKUA_ADDON_OPTIONAL) throw error;
    skip(error.message);
  }
} else {
  skip('It needs Rust: https://rustup.rs');
}

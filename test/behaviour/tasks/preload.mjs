(globalThis.preloaded ??= []).push(new URL(import.meta.url).search);

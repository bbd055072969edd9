/** Why the native backend cannot be tested here, if it cannot. Tests of the addon itself report the skip. */
export const addonMissing: string | undefined = await import('@skua/native/queues').then(
  () => undefined,
  (error) => {
    if (error.code !== 'ERR_SKUA_NATIVE_MISSING') throw error;
    return 'the native backend is left out of every test: its addon was not built, which needs Rust';
  },
);

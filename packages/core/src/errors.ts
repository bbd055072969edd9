export type SkuaErrorCode =
  | 'ERR_SKUA_AGENT'
  | 'ERR_SKUA_ASYNC_FORK'
  | 'ERR_SKUA_BOARD_FULL'
  | 'ERR_SKUA_CANCELLED'
  | 'ERR_SKUA_CLOSED'
  | 'ERR_SKUA_INVALID_ARGUMENT'
  | 'ERR_SKUA_INVALID_HANDLE'
  | 'ERR_SKUA_INVALID_OPTION'
  | 'ERR_SKUA_LIMIT'
  | 'ERR_SKUA_MODULE_LOAD'
  | 'ERR_SKUA_NATIVE_MISSING'
  | 'ERR_SKUA_NO_LOADER'
  | 'ERR_SKUA_NOT_A_TASK'
  | 'ERR_SKUA_NOT_COPYABLE'
  | 'ERR_SKUA_NOT_SHARED'
  | 'ERR_SKUA_QUEUE_FULL'
  | 'ERR_SKUA_REMOTE'
  | 'ERR_SKUA_TIMEOUT'
  | 'ERR_SKUA_UNKNOWN_TASK'
  | 'ERR_SKUA_VERSION_MISMATCH'
  | 'ERR_SKUA_WORKER_EXIT';

/** An error that Skua raised. Tell them apart by `code`: a class would not survive a trip between threads. */
export interface SkuaError extends Error {
  readonly code: SkuaErrorCode;
}

/** `message` names the task, the cause and the remedy. */
export function skuaError(code: SkuaErrorCode, message: string, options?: ErrorOptions): SkuaError {
  const error = Object.assign(new Error(message, options), { code });
  if (code === 'ERR_SKUA_TIMEOUT') error.name = 'TimeoutError';
  Error.captureStackTrace(error, skuaError);
  return error;
}

/** The codec knows which value it refuses, but not whose. This adds the task; other errors pass through. */
export function nameTask(error: unknown, task: string, part: 'arguments' | 'result'): unknown {
  if ((error as SkuaError | undefined)?.code !== 'ERR_SKUA_NOT_COPYABLE') return error;
  return skuaError('ERR_SKUA_NOT_COPYABLE', `In the ${part} of task '${task}': ${(error as Error).message}`);
}

export function recordLimitError(task: string): SkuaError {
  return skuaError(
    'ERR_SKUA_LIMIT',
    `Task '${task}' cannot be queued: the pool has used all of its 4,194,303 task records. Keep fewer calls and spawns outstanding.`,
  );
}

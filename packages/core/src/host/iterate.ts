import { recordLimitError, skuaError } from '../errors.js';
import { threadOf } from '../shared/layout.js';
import { Flag, holderOf, Kind, OFFSET_SHIFT, Status, statusOf } from '../shared/records.js';
import { createCall, type TaskRef } from './call.js';
import type { Engine } from './engine.js';
import type { IterateOptions } from './options.js';
import { Outlet, type Supplier } from './outlet.js';

const DEFAULT_WINDOW = 16;

/** The generator starts with a window's worth of credit, which the consumer gives back half a window at a time. */
export function iterate(
  { dispatcher, region }: Engine,
  task: TaskRef,
  args: readonly unknown[],
  options: IterateOptions,
) {
  const window = options.window ?? DEFAULT_WINDOW;
  const { collector } = dispatcher;
  /** What the generator may yet send, and what the consumer has taken but not given back. */
  let credit = window;
  let owed = 0;
  let dormant = false;
  let onSettled: (() => void) | undefined;

  function setDormant(value: boolean): void {
    if (value === dormant) return;
    dormant = value;
    collector.dormant += value ? 1 : -1;
    collector.review();
  }

  function end(failure: { reason: unknown } | undefined): void {
    setDormant(false);
    if (failure === undefined || onSettled !== undefined) dispatcher.completed++;
    else dispatcher.failed++;
    outlet.end(failure);
    onSettled?.();
  }

  const call = createCall(
    task,
    () => end(undefined),
    (reason) => end({ reason }),
  );
  const supplier: Supplier = {
    consumed() {
      if (++owed < window / 2 || call.settled) return;
      const state = region.records.state(call.record);
      const sent =
        statusOf(state) !== Status.RUNNING ||
        region.notify(threadOf(holderOf(state)), Kind.CREDIT, call.record, owed);
      credit += owed;
      owed = 0;
      setDormant(false);
      if (!sent) dispatcher.cancel(call, recordLimitError(task.name));
    },
    stop() {
      if (call.settled) return undefined;
      return new Promise<void>((resolve) => {
        onSettled = resolve;
        setDormant(false);
        dispatcher.cancel(
          call,
          skuaError('ERR_SKUA_CANCELLED', `The consumer of task '${task.name}' stopped early.`),
        );
      });
    },
  };
  const outlet = new Outlet(supplier, options.signal);
  call.listener = {
    item(_, value) {
      credit--;
      outlet.push(value);
      if (credit === 0 && !call.settled) setDormant(true);
    },
    released() {},
  };
  dispatcher.submit(call, Flag.ITERATE | (window << OFFSET_SHIFT), args, options);
  return outlet;
}

import { nameTask, recordLimitError } from '../errors.js';
import { post } from '../shared/inbox.js';
import { Field, HOST } from '../shared/layout.js';
import { NONE } from '../shared/queues.js';
import { addressOf, Flag, Kind } from '../shared/records.js';
import { payloads, records, send, words } from './context.js';
import { protectLogs } from './logs.js';
import type { Task } from './task.js';

/** Sends the host part of a call's results while the call goes on. */
export function sendItem(task: Task, offset: number, write: (record: number) => void): void {
  const call = records.get(task.record, Field.ROOT);
  const item = records.create(Kind.ITEM, 0, call, offset);
  if (item === NONE) throw recordLimitError(task.name);
  try {
    write(item);
  } catch (error) {
    payloads.dispose(item);
    throw nameTask(error, task.name, 'result');
  }
  protectLogs();
  if ((records.get(call, Field.KIND) & Flag.QUIET) === 0) send(HOST, item);
  else post(words, HOST, addressOf(item));
}

import { nameTask, recordLimitError } from '../errors.js';
import { Field, HOST } from '../shared/layout.js';
import { NONE } from '../shared/queues.js';
import { Kind } from '../shared/records.js';
import { payloads, records, send } from './context.js';
import { protectLogs } from './logs.js';
import type { Task } from './task.js';

/** Sends the host part of a call's results while the call goes on. */
export function sendItem(task: Task, offset: number, write: (record: number) => void): void {
  const item = records.create(Kind.ITEM, 0, records.get(task.record, Field.ROOT), offset);
  if (item === NONE) throw recordLimitError(task.name);
  try {
    write(item);
  } catch (error) {
    payloads.dispose(item);
    throw nameTask(error, task.name, 'result');
  }
  protectLogs();
  send(HOST, item);
}

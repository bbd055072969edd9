/** Tells a finished record's owner of it. */
import { post } from '../shared/inbox.js';
import { AUDIT_EPOCH, CALL_LANES, HOST, Lane, Thread, threadBlock } from '../shared/layout.js';
import { NONE } from '../shared/queues.js';
import { addressOf, KIND_MASK, Kind, laneOf } from '../shared/records.js';
import { Rest } from '../shared/sleep/sleep.js';
import { gate, injector, records, send, sleep, words } from './context.js';
import { turns } from './turns.js';

const HOST_INBOX = threadBlock(HOST) + Thread.INBOX;

export function sendOutcome(record: number, kind: number, owner: number): void {
  if ((kind & KIND_MASK) === Kind.CALL) {
    sendResult(record, kind);
    return;
  }
  records.finish(record);
  if ((kind & KIND_MASK) === Kind.FORK) sleep.wakeJoiner(owner);
  else reportSpawn(record, owner);
}

function sendResult(call: number, kind: number): void {
  records.finishUnreleased(call);
  turns.hostIsBehind = words[HOST_INBOX] !== 0;
  post(words, HOST, addressOf(call));
  const rest = sleep.restOf(HOST);
  if (rest !== Rest.AWAKE && !(rest === Rest.DOZING && canWait(kind))) sleep.wake(HOST);
}

function canWait(kind: number): boolean {
  if (laneOf(kind) === Lane.HIGH) return false;
  gate.enter();
  const moreAreQueued = !injector.isEmpty(CALL_LANES);
  gate.leave();
  return moreAreQueued;
}

function reportSpawn(spawn: number, worker: number): void {
  const note = records.create(Kind.SETTLED, 0, spawn, 0);
  if (note !== NONE) {
    send(worker, note);
    return;
  }
  // With no record for the note, the owner finds the result by looking through its spawns.
  Atomics.add(words, AUDIT_EPOCH, 1);
  sleep.wake(worker);
}

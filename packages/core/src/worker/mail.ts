/** What other threads tell this worker: notes in its inbox, and the two epochs. */
import { Inbox } from '../shared/inbox.js';
import { AUDIT_EPOCH, CANCEL_EPOCH, Field, Thread } from '../shared/layout.js';
import { Cancel, KIND_MASK, Kind, laneOf } from '../shared/records.js';
import { block, me, records, words } from './context.js';
import { addCredit } from './generators.js';
import { addPinned } from './search.js';
import { pending, spawnOf } from './spawns.js';
import { suspended, watching } from './task.js';

const inbox = new Inbox(words, me);
const seen = { cancel: 0, audit: 0 };

export function hasMail(): boolean {
  return (
    !inbox.isEmpty() ||
    Atomics.load(words, CANCEL_EPOCH) !== seen.cancel ||
    Atomics.load(words, AUDIT_EPOCH) !== seen.audit
  );
}

/** Between tasks a plain look is enough: `hasMail` has the last word before the worker parks. */
export function mayHaveMail(): boolean {
  return (
    words[block + Thread.INBOX] !== 0 ||
    words[CANCEL_EPOCH] !== seen.cancel ||
    words[AUDIT_EPOCH] !== seen.audit
  );
}

export function readMail(): void {
  while (!inbox.isEmpty()) {
    const at = inbox.take();
    if (at !== 0) readNote(records.idAt(at));
  }
  const cancelEpoch = Atomics.load(words, CANCEL_EPOCH);
  if (cancelEpoch !== seen.cancel) {
    seen.cancel = cancelEpoch;
    for (const task of watching) task.announceCancellation();
  }
  const auditEpoch = Atomics.load(words, AUDIT_EPOCH);
  if (auditEpoch !== seen.audit) {
    seen.audit = auditEpoch;
    audit();
    Atomics.store(words, block + Thread.AUDITED, auditEpoch);
  }
}

function readNote(note: number): void {
  const kind = records.get(note, Field.KIND);
  const subject = records.get(note, Field.PARENT);
  const amount = records.get(note, Field.SLOT);
  records.free(note);
  if ((kind & KIND_MASK) === Kind.SETTLED) spawnOf(subject)?.collect();
  else if ((kind & KIND_MASK) === Kind.PINNED) addPinned(laneOf(kind), subject);
  else addCredit(subject, amount);
}

/** Collects the spawns that ended without a note, and gives up on the tasks of abandoned calls. */
function audit(): void {
  for (const spawn of pending.values()) spawn.collect();
  for (const task of suspended.values()) {
    if (task.ended) continue;
    const root = records.get(task.record, Field.ROOT);
    if ((records.get(root, Field.CANCEL) & Cancel.ABANDONED) !== 0 && task.cancelled) task.abandon();
  }
}

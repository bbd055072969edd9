import { clearTimeout, setTimeout } from 'node:timers';
import { isSharedArrayBuffer } from 'node:util/types';
import type { MessagePort, Transferable } from 'node:worker_threads';
import { HOST_TAG, Thread, threadBlock, threadOf } from './layout.js';
import { drainPort } from './ports.js';
import { addPressure } from './pressure.js';

/** Unused loans stay with the workers, within these bounds, since the same buffer tends to come again. */
const KEPT_LOANS = 128;
const KEPT_BYTES = 32 * 2 ** 20;
const KEPT_MS = 1000;
/** A worker whose ports hold this much released memory is sent no more until it reads them. */
const GARBAGE_LIMIT_KIB = 64 * 1024;
const TICKETS_PER_THREAD = 2 ** 33;

/** An object that threads know by a ticket. */
export interface Loan {
  readonly ticket: number;
  readonly object: object;
  /** How many of this thread's records refer to it. */
  pins: number;
  /** At its origin: the tags of the threads that have it. */
  readonly holders: Set<number> | undefined;
  /** At its origin: the `roster` for which every worker had it. */
  roster: number;
  /** It is forgotten as soon as nothing pins it. */
  expired: boolean;
  /** It goes to the one thread that asks for it, and by transfer. */
  readonly moves: boolean;
}

type Letter =
  | { type: 'loan'; ticket: number; object: object }
  | { type: 'gift'; ticket: number; object: object }
  | { type: 'recall'; ticket: number }
  | { type: 'request'; ticket: number };

function weigh(object: object): number {
  return isSharedArrayBuffer(object) ? object.byteLength : ((object as { size?: number }).size ?? 0);
}

/**
 * Carries what cannot be written into the region, chiefly shared buffers, over a port between each pair of
 * threads. A payload holds a ticket in the object's place.
 *
 * Arguments may run anywhere, so their objects are *lent* to every worker, once, and recalled when they have
 * gone unused for a while. A result has one reader, which gets its objects as *gifts*. A worker that lacks a
 * loan, because it is new or had stopped reading its ports, requests it from the record's owner.
 */
export class Courier {
  /** Called before a port is missed, so that a worker can learn of new peers without its event loop. */
  findPeers: () => void = () => {};
  readonly #words: Int32Array;
  readonly #tag: number;
  readonly #peers = new Map<number, MessagePort>();
  #roster = 0;
  #issued = 0;
  readonly #byTicket = new Map<number, Loan>();
  /** The last one looked up, since hashing a double or an object is slow. */
  #recent: Loan | undefined;
  readonly #byObject = new Map<object, Loan>();
  readonly #gifts = new Map<number, object>();
  readonly #requests = new Map<number, { owner: number; arrived: () => void }[]>();
  /** This thread's own loans, oldest first, except those found pinned when their turn came. */
  readonly #kept = new Set<Loan>();
  #keptBytes = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(words: Int32Array, tag: number) {
    this.#words = words;
    this.#tag = tag;
  }

  connect(peer: number, port: MessagePort): void {
    this.#peers.set(peer, port);
    this.#roster++;
    port.on('message', (letter: Letter) => {
      this.#clearGarbage();
      this.#read(letter, peer);
    });
    port.on('close', () => {
      this.#peers.delete(peer);
      for (const loan of this.#byTicket.values()) {
        if (Math.floor(loan.ticket / TICKETS_PER_THREAD) === peer) this.#expire(loan);
      }
      for (const [ticket, waiting] of this.#requests) {
        if (waiting.every(({ owner }) => owner === peer)) this.#requests.delete(ticket);
      }
    });
    port.unref();
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#recent = undefined;
    for (const port of this.#peers.values()) port.close();
    for (const table of [this.#byTicket, this.#byObject, this.#gifts, this.#kept]) table.clear();
  }

  /** Makes the object available to every worker until `unpin`. A `once` loan is not kept afterwards. */
  lend(object: object, once = false): Loan {
    if (this.#recent?.object !== object)
      this.#recent = this.#byObject.get(object) ?? this.#issue(object, once, false);
    const loan = this.#recent;
    loan.pins++;
    if (loan.holders !== undefined && loan.roster !== this.#roster) this.#distribute(loan, loan.holders);
    return loan;
  }

  /** Holds a transferable object for the worker that requests it. */
  hold(object: object): Loan {
    const loan = this.#issue(object, true, true);
    loan.pins++;
    return loan;
  }

  unpin(loan: Loan): void {
    if (--loan.pins === 0 && loan.expired) this.#expire(loan);
  }

  /** Sends the object to one thread, for one use. */
  give(peer: number, object: object, moves: boolean): number {
    const ticket = this.#nextTicket();
    addPressure(weigh(object));
    if (peer === this.#tag) this.#gifts.set(ticket, object);
    else this.#send(peer, { type: 'gift', ticket, object }, moves ? [object as Transferable] : undefined);
    return ticket;
  }

  /** Takes back a gift that will not be redeemed. */
  revoke(peer: number, ticket: number): void {
    if (this.loanOf(ticket) === undefined) this.#send(peer, { type: 'recall', ticket });
  }

  loanOf(ticket: number): Loan | undefined {
    if (this.#recent?.ticket !== ticket) this.#recent = this.#byTicket.get(ticket);
    return this.#recent;
  }

  peek(ticket: number): object | undefined {
    const object = this.loanOf(ticket)?.object ?? this.#gifts.get(ticket);
    if (object !== undefined) return object;
    this.#drain();
    return this.#byTicket.get(ticket)?.object ?? this.#gifts.get(ticket);
  }

  /** The ticket's object. A gift is used up. */
  redeem(ticket: number): object | undefined {
    const object = this.peek(ticket);
    if (this.#gifts.size > 0) this.#gifts.delete(ticket);
    return object;
  }

  /** Asks the owner of a record for an object that the record refers to. A dead owner never answers. */
  request(owner: number, ticket: number, arrived: () => void): void {
    const waiting = this.#requests.get(ticket);
    if (waiting !== undefined) waiting.push({ owner, arrived });
    else this.#requests.set(ticket, [{ owner, arrived }]);
    this.#send(owner, { type: 'request', ticket });
  }

  #nextTicket(): number {
    this.#issued = (this.#issued + 1) % TICKETS_PER_THREAD;
    return this.#tag * TICKETS_PER_THREAD + this.#issued;
  }

  #issue(object: object, expired: boolean, moves: boolean): Loan {
    const ticket = this.#nextTicket();
    const loan: Loan = { ticket, object, pins: 0, holders: new Set(), roster: -1, expired, moves };
    this.#register(loan);
    if (expired) return loan;
    for (const oldest of this.#kept) {
      if (this.#kept.size < KEPT_LOANS && (this.#keptBytes < KEPT_BYTES || this.#kept.size < 4)) break;
      this.#retire(oldest);
    }
    this.#kept.add(loan);
    this.#keptBytes += weigh(object);
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      for (const kept of this.#kept) this.#retire(kept);
    }, KEPT_MS).unref();
    return loan;
  }

  #register(loan: Loan): void {
    addPressure(weigh(loan.object));
    this.#byTicket.set(loan.ticket, loan);
    this.#byObject.set(loan.object, loan);
  }

  #distribute(loan: Loan, holders: Set<number>): void {
    this.findPeers();
    loan.roster = this.#roster;
    for (const peer of this.#peers.keys()) {
      if (peer === HOST_TAG || holders.has(peer)) continue;
      if (Atomics.load(this.#words, garbageWord(peer)) > GARBAGE_LIMIT_KIB) {
        loan.roster = -1;
        continue;
      }
      this.#send(peer, { type: 'loan', ticket: loan.ticket, object: loan.object });
      holders.add(peer);
    }
  }

  #retire(loan: Loan): void {
    this.#kept.delete(loan);
    this.#keptBytes -= weigh(loan.object);
    this.#expire(loan);
  }

  #expire(loan: Loan): void {
    loan.expired = true;
    if (loan.pins > 0) return;
    this.#recent = undefined;
    this.#byTicket.delete(loan.ticket);
    this.#byObject.delete(loan.object);
    for (const peer of loan.holders ?? []) {
      const port = this.#peers.get(peer);
      if (port === undefined) continue;
      Atomics.add(this.#words, garbageWord(peer), Math.ceil(weigh(loan.object) / 1024) + 1);
      port.postMessage({ type: 'recall', ticket: loan.ticket } satisfies Letter);
    }
  }

  #send(peer: number, letter: Letter, transfer?: Transferable[]): void {
    if (!this.#peers.has(peer)) this.findPeers();
    this.#peers.get(peer)?.postMessage(letter, transfer);
  }

  #clearGarbage(): void {
    Atomics.store(this.#words, garbageWord(this.#tag), 0);
  }

  #drain(): void {
    this.findPeers();
    this.#clearGarbage();
    for (const [peer, port] of this.#peers) drainPort(port, (letter: Letter) => this.#read(letter, peer));
  }

  #read(letter: Letter, peer: number): void {
    const { ticket } = letter;
    const known = this.#byTicket.get(ticket);
    if (letter.type === 'recall') {
      // Recovery revokes every ticket in a lost result, this thread's own loans among them.
      if (known !== undefined && known.holders === undefined) this.#expire(known);
      if (this.#requests.get(ticket)?.every(({ owner }) => owner === peer)) this.#requests.delete(ticket);
      this.#gifts.delete(ticket);
      return;
    }
    if (letter.type === 'request') {
      if (known !== undefined) this.#answer(known, peer);
      else this.#send(peer, { type: 'recall', ticket });
      return;
    }
    const { object } = letter;
    if (letter.type === 'gift') {
      addPressure(weigh(object));
      if (known === undefined) this.#gifts.set(ticket, object);
    } else if (known === undefined) {
      this.#register({
        ticket,
        object,
        pins: 0,
        holders: undefined,
        roster: -1,
        expired: false,
        moves: false,
      });
    }
    // Each request gets an answer of its own, since a gift serves one reader.
    const waiting = this.#requests.get(ticket);
    if (waiting === undefined) return;
    const served = waiting.splice(0, letter.type === 'gift' ? 1 : waiting.length);
    if (waiting.length === 0) this.#requests.delete(ticket);
    for (const { arrived } of served) queueMicrotask(arrived);
  }

  #answer({ ticket, object, holders, moves }: Loan, peer: number): void {
    // Only a loan's origin can recall it, so anyone else answers with a gift.
    const lends = holders !== undefined && !moves;
    if (lends) holders.add(peer);
    this.#send(
      peer,
      { type: lends ? 'loan' : 'gift', ticket, object },
      moves ? [object as Transferable] : [],
    );
  }
}

function garbageWord(tag: number): number {
  return threadBlock(threadOf(tag)) + Thread.GARBAGE;
}

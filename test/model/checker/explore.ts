import { type Body, History } from './history.js';
import { Machine } from './machine.js';
import { type Memory, runAlone, zeroAt } from './memory.js';
import { findRace } from './races.js';

export interface Outcome {
  /** What each thread logged. */
  readonly logs: Record<string, unknown[]>;
  /** Whether the mortal thread died. */
  readonly died: boolean;
  /** The threads that wait for good. */
  readonly parked: readonly string[];
}

export interface Scenario {
  /** How often a thread that could go on is switched out (Musuvathi and Qadeer, PLDI 2007), or `Infinity`. */
  readonly preemptions: number;
  /** Runs alone, before the threads. */
  readonly setup?: (memory: Memory) => void;
  readonly threads: Record<string, Body>;
  /** A thread that may also die before any one of its accesses, without running `finally`. */
  readonly mortal?: string;
  /** `{ b: 'a' }` starts b once a has returned or died. */
  readonly after?: Record<string, string>;
  /** The threads that may end up waiting for good. For any other, that is a deadlock. */
  readonly mayPark?: readonly string[];
  /** Words where a plain access stands for a relaxed atomic, which JavaScript lacks. */
  readonly relaxed?: readonly number[];
  /** Runs alone, at the end of each execution. It throws if something is wrong. */
  readonly check: (outcome: Outcome, memory: Memory) => void;
}

export interface Coverage {
  /** Every schedule within the bound. */
  readonly interleavings: number;
  /** Those that differ by more than the order of independent steps. Each was run to its end and checked. */
  readonly executions: number;
}

export class Violation extends Error {
  override name = 'Violation';
}

/** The search recurses four frames a step, and must stay well within the stack. */
const MAX_STEPS = 500;

/** Tries every interleaving of shared-memory accesses within the bound. Throws the first `Violation`. */
export function explore(scenario: Scenario): Coverage {
  const names = Object.keys(scenario.threads);
  const threads = [...names.keys()];
  const predecessors = names.map((name) => names.indexOf(scenario.after?.[name]));
  const mortal = names.indexOf(scenario.mortal);
  const initial = runAlone((memory) => scenario.setup?.(memory), zeroAt);
  const machine = new Machine(
    names.map((name) => new History(scenario.threads[name], initial)),
    initial,
  );
  const interleavingsFrom = new Map<number, number>();
  const checked = new Set<number>();

  function fail(reason: string, cause?: unknown): never {
    const schedule = machine.steps.map(({ thread, access: { op, at, a, b }, result }, index) => {
      const operands = [at, a, b].filter((operand) => operand !== undefined);
      return `${index}. ${names[thread]}: ${op}(${operands.join(', ')}) -> ${result}`;
    });
    throw new Violation([reason, ...schedule].join('\n'), { cause });
  }

  function finish(): number {
    if (checked.has(machine.fingerprint())) return 1;
    checked.add(machine.fingerprint());
    const parked = machine.waiting.map((thread) => names[thread]);
    const stuck = parked.filter((name) => !scenario.mayPark?.includes(name));
    if (stuck.length > 0) fail(`Deadlock: nobody will wake ${stuck.join(' and ')}.`);
    const logs = Object.fromEntries(names.map((name, thread) => [name, machine.histories[thread].logged]));
    try {
      runAlone(
        (memory) => scenario.check({ logs, parked, died: machine.dead >= 0 }, memory),
        (at) => machine.read(at),
      );
    } catch (error) {
      fail(`Wrong outcome: ${error.message}`, error);
    }
    const race = findRace(machine.steps, predecessors, scenario.relaxed);
    if (race) fail(`Data race: nothing orders steps ${race.join(' and ')}.`);
    return 1;
  }

  function isAlive(thread: number): boolean {
    return !machine.hasEnded(thread) && (predecessors[thread] < 0 || isOver(predecessors[thread]));
  }

  function isOver(thread: number): boolean {
    return machine.hasEnded(thread) && (predecessors[thread] < 0 || isOver(predecessors[thread]));
  }

  function choose(current: number, budget: number): number {
    const run = (thread: number, dies: boolean, left: number) =>
      machine.try(thread, dies, () => visit(thread, left));
    let ready = threads.filter((thread) => isAlive(thread) && !machine.isBlocked(thread));
    // A timeout is taken to be longer than any other thread needs.
    if (ready.length === 0) ready = machine.waiting.filter((t) => machine.histories[t].next.b < Infinity);
    const goesOn = ready.includes(current);
    // A timed operation's interval hugs its accesses, which is the strictest test of linearizability.
    const glued =
      goesOn && (machine.histories[current].next.op === 'end' || machine.steps.at(-1).access.op === 'begin');

    let count = ready.length === 0 ? finish() : 0;
    for (const thread of ready) {
      const left = goesOn && thread !== current ? budget - 1 : budget;
      if (left < 0 || (glued && thread !== current)) continue;
      count += run(thread, false, left);
      if (thread === mortal) count += run(thread, true, left);
    }
    if (machine.waiting.includes(mortal) && !ready.includes(mortal) && !glued) {
      count += machine.try(mortal, true, () => visit(current, budget));
    }
    return count;
  }

  function visit(current: number, budget: number): number {
    const key = machine.fingerprint(budget === Infinity ? 0 : budget * names.length + current + 1);
    let count = interleavingsFrom.get(key);
    if (count !== undefined) return count;
    for (const thread of threads) {
      const { failure } = machine.histories[thread];
      if (failure) fail(`${names[thread]} threw: ${failure.error}`, failure.error);
    }
    if (machine.steps.length > MAX_STEPS) fail(`Livelock: no end after ${MAX_STEPS} steps.`);
    count = choose(current, budget);
    interleavingsFrom.set(key, count);
    return count;
  }

  return { interleavings: visit(-1, scenario.preemptions), executions: checked.size };
}

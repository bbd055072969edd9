// Pushes its share of the ids through every kind of queue while taking from all of them.
import { parentPort, workerData } from 'node:worker_threads';

const { workerUrl, shared, shape, me, share, payloads, receipts, progress, endless } = workerData;
const { injector, owner, thief } = (await import(workerUrl)).attach(shared, me);
const ALL_LANES = 2 ** shape.lanes - 1;
const [ARRIVED, RECEIVED] = [0, 1];

const pushes = [
  (id) => owner.pushFork(id),
  (id) => owner.pushSpawn(id),
  (id) => injector.push(id % shape.lanes, id),
];
const takes = [
  () => owner.popFork(),
  () => injector.take(ALL_LANES),
  (victim) => thief.stealFork(victim),
  (victim) => owner.takeSpawn() || thief.stealSpawns(victim),
];

let seed = me + 1;
function random(below) {
  seed = (Math.imul(seed, 1664525) + 1013904223) | 0;
  return (seed >>> 16) % below;
}

Atomics.add(progress, ARRIVED, 1);
while (Atomics.load(progress, ARRIVED) < shape.workers) Atomics.wait(progress, RECEIVED, 0, 1);
parentPort.postMessage('running');

let next = me * share + 1;
const last = next + share - 1;
while (endless || Atomics.load(progress, RECEIVED) < receipts.length - 1) {
  if (next <= last && random(2) === 0) {
    // A plain write, which the queue must carry to the receiver.
    payloads[next] = ~next;
    if (pushes[random(pushes.length)](next)) next++;
    continue;
  }
  const id = takes[random(takes.length)](random(shape.workers));
  if (id === 0) continue;
  Atomics.add(receipts, id, payloads[id] === ~id ? 1 : 100);
  Atomics.add(progress, RECEIVED, 1);
}

// Runs the task graphs of graphs.ts. Every worker holds the graph, so that a fork can carry just a number.
import { cancel, fork, join, spawn, yieldNow } from '@skua/core';

let nodes;
/** Per copy of the graph: how often each node started, and how many are running. */
let copies;

export function load(...given) {
  [nodes, copies] = given;
}

function enter(id, copy) {
  Atomics.add(copies[copy].running, 0, 1);
  Atomics.add(copies[copy].starts, id, 1);
  for (const until = performance.now() + nodes[id].micros / 1000; performance.now() < until; );
}

const leave = (copy) => Atomics.sub(copies[copy].running, 0, 1);

/** Starts the children in order, and gives them in the order in which to settle them. */
function startAll(children, copy, start) {
  const started = children.map((id) => {
    const node = nodes[id];
    const task = node.async ? asyncNode : syncNode;
    return {
      node,
      handle: node.boxed ? start(task, id, copy, { text: 'x'.repeat(id * 9) }) : start(task, id, copy),
    };
  });
  return started.sort((a, b) => a.node.rank - b.node.rank);
}

function runForks(id, copy) {
  const parts = [];
  for (const { node, handle } of startAll(nodes[id].forks, copy, fork)) {
    try {
      if (node.fate === 'cancel') cancel(handle);
      else if (node.fate !== 'leave') parts.push(join(handle));
    } catch (error) {
      if (node.fate !== 'catch') throw error;
      parts.push(error.message);
    }
  }
  return parts;
}

function conclude(id, parts) {
  if (nodes[id].throws) throw new Error(`!${id}`);
  return parts.length === 0 ? id : `${id}(${parts})`;
}

export function syncNode(id, copy) {
  enter(id, copy);
  try {
    return conclude(id, runForks(id, copy));
  } finally {
    leave(copy);
  }
}

export async function asyncNode(id, copy) {
  enter(id, copy);
  try {
    const spawns = startAll(nodes[id].spawns, copy, spawn);
    if (nodes[id].yields) await yieldNow();
    const parts = runForks(id, copy);
    for (const { node, handle } of spawns) {
      if (node.fate === 'leave') handle.catch(() => {});
      else parts.push(await (node.fate === 'catch' ? handle.catch((error) => error.message) : handle));
    }
    return conclude(id, parts);
  } finally {
    leave(copy);
  }
}

import type { TaskFunction } from '../task/frames.js';
import { findInRange } from './find.js';
import { forRange } from './for.js';
import { mapItems } from './map.js';
import { reduceRange } from './reduce.js';
import { sortTasks } from './sort.js';

/** Skua's own tasks. Every worker numbers them after the module's exports. */
export const builtinTasks = [forRange, reduceRange, mapItems, findInRange, ...sortTasks] as TaskFunction[];

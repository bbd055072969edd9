/** The one task module of every Skua cell. It has many tasks, as an application's would. */
export * from './calls.js';
export * from './features.js';
export * from './loops.js';
export * from './trees.js';

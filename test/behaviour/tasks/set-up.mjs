import { setTimeout } from 'node:timers/promises';
import { fork, join } from '@skua/core';

export const square = (n) => n * n;

const table = [await setTimeout(5, 'awaited'), join(fork(square, 3))];

export const readTable = () => table;

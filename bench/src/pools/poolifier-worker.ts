import { workerData } from 'node:worker_threads';
import { ThreadWorker } from 'poolifier';

export default new ThreadWorker({ ...(await import(workerData)) });

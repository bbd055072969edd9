import { workerData } from 'node:worker_threads';
import workerpool from 'workerpool';

workerpool.worker({ ...(await import(workerData)) });

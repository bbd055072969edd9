export { type ConnectOptions, connect, type RemotePool } from './connect.js';
export { serve } from './serve.js';

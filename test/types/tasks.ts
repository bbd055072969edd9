export declare class Account {
  id: number;
  opened: Date;
  tags: Map<string, Account[]>;
  close(): void;
}

export interface Settings {
  factor: number;
}

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

export declare const notATask: number;
export declare function square(n: number): number;
export declare function nothing(): void;
export declare function pad(text: string, width?: number): string;
export declare function sum(...terms: number[]): number;
export declare function scale(item: number, settings: Settings): number;
export declare function load(id: number): Promise<Account>;
export declare function open(id: number): Account;
export declare function maybeLater(id: number): number | Promise<number>;
export declare function parse(text: string): Json;
export declare function compress(bytes: Uint8Array): { data: Buffer; sizes: [number, number] };
export declare function makeCallback(): () => void;
export declare function lines(path: string): Generator<string, number>;
export declare function accounts(): AsyncGenerator<Account>;
export declare function fill(low: number, high: number, cells: Float64Array): void;
export declare function fillLater(low: number, high: number): Promise<void>;
export declare function total(low: number, high: number, cells: Float64Array): number;
export declare function add(a: number, b: number): number;
export declare function addLater(a: number, b: number): Promise<number>;
export declare function concat(a: string, b: string): string;
export declare function histogram(low: number, high: number): Map<string, number>;
export declare function merge(a: Map<string, number>, b: Map<string, number>): Map<string, number>;
export declare function probe(index: number, target: string): { at: number } | undefined;

import { forEachField, headOf, makeError, setErrorField } from './error-parts.js';
import { Identities, ObjectList } from './identities.js';
import * as Kind from './kinds.js';
import { widthOf } from './numbers.js';
import { defineField, elementsOf, type Properties, valuesOf } from './properties.js';
import { Refusal } from './refusal.js';
import { shapeToWrite } from './shapes.js';
import { RECURSION_DEPTH } from './tags.js';
import * as views from './views.js';

interface Postponed {
  readonly source: object;
  readonly clone: object;
  readonly kind: number;
  /** Inside an error, where what cannot be copied is dropped. */
  readonly optional: boolean;
}

/** Gives what a `Writer` and a `Reader` would, with no bytes in between. */
export class Cloner {
  readonly #seen = new Identities();
  /** The clone of each object in `#seen`, under the same number. */
  readonly #clones = new ObjectList();
  #postponed: Postponed[] = [];
  #optional = false;

  root(value: unknown): unknown {
    const clone = this.#value(value, 0);
    this.#end();
    return clone;
  }

  tuple(values: readonly unknown[]): unknown[] {
    const clones = new Array<unknown>(values.length);
    for (let i = 0; i < clones.length; i++) clones[i] = this.#value(values[i], 0);
    this.#end();
    return clones;
  }

  #end(): void {
    if (this.#postponed.length > 0) this.#fillPostponed();
    this.#seen.truncate(0);
    this.#clones.truncate(0);
  }

  #fillPostponed(): void {
    for (const { source, clone, kind, optional } of this.#postponed) {
      this.#optional = optional;
      try {
        this.#atomically(() => this.#fill(source, clone, kind, 0));
      } catch (error) {
        if (!optional) throw error;
        empty(clone);
      }
    }
    this.#optional = false;
    this.#postponed = [];
  }

  #atomically(work: () => void): void {
    const seenCount = this.#clones.size;
    const postponedCount = this.#postponed.length;
    try {
      work();
    } catch (error) {
      this.#seen.truncate(seenCount);
      this.#clones.truncate(seenCount);
      this.#postponed.length = postponedCount;
      throw error;
    }
  }

  #value(value: unknown, depth: number): unknown {
    if (typeof value === 'object') return value === null ? null : this.#object(value, depth);
    if (typeof value === 'function' || typeof value === 'symbol') throw new Refusal(value);
    return value;
  }

  #object(source: object, depth: number): object {
    const number = this.#seen.visit(source);
    if (number >= 0) return this.#clones.items[number]!;
    const kind = Kind.kindOf(source);
    if (kind > Kind.LAST_CONTAINER) return this.#clones.add(cloneLeaf(source, kind));
    const elements =
      kind === Kind.ARRAY && depth < RECURSION_DEPTH ? elementsOf(source as unknown[]) : undefined;
    if (elements !== undefined) {
      return this.#inPlace(
        this.#clones.add(elements === source ? snapshotOf(elements) : elements),
        depth + 1,
      );
    }
    const clone = kind === Kind.ERROR ? makeError(headOf(source)) : Kind.emptyContainer(kind);
    this.#clones.add(clone);
    if (depth < RECURSION_DEPTH) this.#fill(source, clone, kind, depth + 1);
    else this.#postponed.push({ source, clone, kind, optional: this.#optional });
    return clone;
  }

  #fill(source: object, clone: object, kind: number, depth: number): void {
    if (kind === Kind.ARRAY) (clone as unknown[]).length = (source as unknown[]).length;
    if (kind === Kind.RECORD || kind === Kind.ARRAY) this.#properties(source, clone as Properties, depth);
    else if (kind === Kind.ERROR) this.#errorFields(source, clone, depth);
    else this.#members(Kind.membersOf(source, kind), clone, depth);
  }

  #properties(source: object, clone: Properties, depth: number): void {
    const keys = Object.keys(source);
    const values = valuesOf(source, keys);
    const assignable = !Array.isArray(source) && shapeToWrite(keys, depth) !== undefined;
    for (let i = 0; i < keys.length; i++) {
      const value = this.#value(values[i], depth);
      if (assignable) clone[keys[i]!] = value;
      else defineField(clone, keys[i]!, value, true);
    }
  }

  /** Turns a snapshot of an array into its clone. */
  #inPlace(elements: unknown[], depth: number): unknown[] {
    if (widthOf(elements) > 0) return elements;
    for (let i = 0; i < elements.length; i++) elements[i] = this.#value(elements[i], depth);
    return elements;
  }

  #members(members: readonly unknown[], clone: object, depth: number): void {
    for (let i = 0; i < members.length; ) {
      const member = this.#value(members[i++], depth);
      if (clone instanceof Map) clone.set(member, this.#value(members[i++], depth));
      else (clone as Set<unknown>).add(member);
    }
  }

  #errorFields(source: object, clone: object, depth: number): void {
    const wasOptional = this.#optional;
    this.#optional = true;
    forEachField(source, (key, value, enumerable) =>
      this.#atomically(() => setErrorField(clone, key, this.#value(value, depth), enumerable)),
    );
    this.#optional = wasOptional;
  }
}

/** Unlike a spread or `slice`, this runs no iterator or constructor of a subclass. */
function snapshotOf(array: unknown[]): unknown[] {
  return Array.prototype.toSpliced.call(array, 0, 0);
}

function empty(container: object): void {
  if (container instanceof Map || container instanceof Set) container.clear();
  if (Array.isArray(container)) container.length = 0;
  for (const key of Object.keys(container)) Reflect.deleteProperty(container, key);
}

function cloneLeaf(source: object, kind: number): object {
  switch (kind) {
    case Kind.VIEW:
      return cloneView(source as ArrayBufferView);
    case Kind.DATE:
      return new Date(Date.prototype.getTime.call(source));
    case Kind.SHARED_BUFFER:
      return source;
    case Kind.ARRAY_BUFFER:
      return views.cloneBuffer(
        views.bytesOf(source as ArrayBuffer),
        views.maxByteLengthOf(source as ArrayBuffer),
      );
    case Kind.REGEXP:
      return new RegExp((source as RegExp).source, (source as RegExp).flags);
    case Kind.BOXED:
      return Object(Kind.unbox(source));
    default:
      return Kind.cloneHost(source);
  }
}

function cloneView(view: ArrayBufferView): ArrayBufferView {
  const { buffer } = view;
  if (!views.isShared(buffer)) return views.cloneView(views.typeOf(view), views.bytesOf(view));
  if (views.exactTypeOf(view) >= 0) return view;
  const type = views.typeOf(view);
  return views.makeView(type, buffer, view.byteOffset, views.lengthOf(view, type, buffer));
}

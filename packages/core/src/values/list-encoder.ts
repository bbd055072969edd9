import type { Encoded } from './output.js';
import { explain } from './refusal.js';
import * as Tag from './tags.js';
import { Writer } from './writer.js';

/** The length word follows the message's first word and the list's head. */
const LENGTH_POSITION = 2;

/** Builds what `encodeEach` gives, one value at a time. Other encoding may happen in between. */
export class ListEncoder {
  #length = 0;
  #writer: Writer | undefined;
  /** The writer of an earlier list, once that has been written. */
  #spare: Writer | undefined;

  get length(): number {
    return this.#length;
  }

  /** Takes a snapshot of the value. A failure leaves the list as it was. */
  add(value: unknown): void {
    const writer = this.#writer ?? this.#open();
    try {
      if (typeof value === 'number') writer.output.number(value);
      else writer.rootOrNothing(value);
    } catch (error) {
      throw explain(error, value, 'value');
    }
    this.#length++;
  }

  /** Starts a new list. The result stays valid until it is written, whatever is encoded or added meanwhile. */
  finish(): Encoded {
    const writer = this.#writer ?? this.#open();
    writer.output.patch(LENGTH_POSITION, this.#length);
    this.#writer = undefined;
    this.#length = 0;
    const encoded = writer.output.finish();
    return {
      byteLength: encoded.byteLength,
      attachments: encoded.attachments,
      writeTo: (target, offset) => {
        encoded.writeTo(target, offset);
        this.#spare = writer;
      },
    };
  }

  #open(): Writer {
    const writer = this.#spare ?? new Writer(true);
    this.#spare = undefined;
    writer.begin();
    writer.output.word(Tag.LIST);
    writer.output.word(0);
    this.#writer = writer;
    return writer;
  }
}

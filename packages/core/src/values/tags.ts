// An encoded value is a stream of 32-bit words, then the spans: long strings and binary data, last one first.
//
// Each value starts with a head word. An odd head is a 31-bit integer. An even head holds a tag in its low
// `BITS` bits and a small operand above them. "Run" means a length word, then bytes: in the stream if there
// are fewer than `SPAN_BYTES`, else in the next span. "Counted" means that the operand is a count, or is `LONG`
// and a word with the count follows.
//
// These are plain constants in a file without imports, so that a bundler can inline them.

/** A message's first word says whether any object occurs twice. If none does, the reader need not list them. */
export const TREE = 0;
export const GRAPH = 1;

export const BITS = 6;
export const MASK = 63;
export const LONG = 255;

/** Operand: 0 to 3, which gives the four heads after it. */
export const ODDBALL = 0;
export const UNDEFINED = 0;
export const NULL = 64;
export const FALSE = 128;
export const TRUE = 192;
/** Operand: the shape's entry in the pool's table. One value per key. */
export const TABLED_SHAPE = 2;
/** Operand: the length. Latin-1 characters, four to a word. */
export const SHORT_STRING = 4;
/** Two words. */
export const DOUBLE = 8;
/** Operand: the length. UTF-16 code units, two to a word. */
export const SHORT_WIDE_STRING = 10;
/** A run. */
export const LATIN1 = 12;
/** A run. */
export const UTF16 = 14;
/** Two words. */
export const BIGINT64 = 16;
/** Operand: 1 if negative. The magnitude as a hexadecimal string. */
export const BIGINT = 18;
/** Operand: which object of this value, in order of first appearance. */
export const SEEN = 20;
/** Operand: the size of the shape in words. The shape, then one value per key. */
export const NEW_SHAPE = 22;
/** Operand: which shape of this message, in order of first appearance. One value per key. */
export const KNOWN_SHAPE = 24;
/** A count word, then keys and values. */
export const DICTIONARY = 26;
/** Counted. The elements. */
export const ARRAY = 28;
/** A length word, a count word, then keys and values: an array with holes or named properties. */
export const IRREGULAR_ARRAY = 30;
/** Counted. Keys and values in turn. */
export const MAP = 32;
/** Counted. The members. */
export const SET = 34;
/** Operand: the class. Name and message, then `FIELDS` or `LATER`. */
export const ERROR = 36;
/**
 * A count word, then for each field of an error: whether it is enumerable, its key and its value. The first may
 * instead be `NULL` and two strings: the stack's text before and after the message.
 */
export const FIELDS = 38;
/** Operand: the kind. A container nested too deep for recursion: its contents follow the root value. */
export const LATER = 40;
/** The time, as a number. */
export const DATE = 42;
/** Source and flags. */
export const REGEXP = 44;
/** The primitive. */
export const BOXED = 46;
/** The greatest length if it is resizable, else `undefined`. A run. */
export const ARRAY_BUFFER = 48;
/** Operand: the type. A run. */
export const VIEW = 50;
/** Operand: the type. The attachment's index, the byte offset, and the length or `undefined` to track it. */
export const ATTACHED_VIEW = 52;
/** Operand: the index. */
export const ATTACHMENT = 54;
/** A length word, then values that share no objects. Only at the root. */
export const LIST = 56;
/** Counted. Values that may share objects. Only at the root. */
export const TUPLE = 58;
/** Operand: the words per element, 1 for integers or 2 for doubles. A length word, then the elements. */
export const NUMBERS = 60;
/**
 * Operand: where the string ends in the current bundle, and its length in the low `BUNDLED_LENGTH_BITS` bits.
 * A bundle is many strings joined into one span. The string that starts one is followed by the bundle's tag,
 * `LATIN1` or `UTF16`, and its size in bytes.
 */
export const BUNDLED = 62;
export const BUNDLED_LENGTH_BITS = 8;

/** Up to this length a loop in JavaScript beats a call into Node. */
export const SHORT_STRING_LENGTH = 24;
/** From this length on, an array repays checks that cost the same at any length. */
export const LONG_ARRAY = 64;
export const SPAN_BYTES = 512;
/** Containers below this depth wait in a queue, so any nesting fits in a small stack. */
export const RECURSION_DEPTH = 64;

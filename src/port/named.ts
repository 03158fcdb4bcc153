// The `name=value` words of the protocol. Users who modify the simulator may add fields to its config, and values to
// its summary. The code and the docs call these "further fields" and "further results". Both are sent as such words,
// with JSON as the value.

export type ByName<Value = Json> = Readonly<Record<string, Value>>;

/** The value of an extra config field or summary entry. */
export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json };

/** JSON has no NaN or infinity, so those are written as text. */
export type JsonNumber = number | "NaN" | "Infinity" | "-Infinity";

export function jsonNumber(value: number): JsonNumber {
  // Adding 0 turns -0 into 0.
  return Number.isFinite(value) ? value + 0 : (String(value) as JsonNumber);
}

/** A replacer for `JSON.stringify`, which would write NaN and infinity as null. */
export function jsonNumberReplacer(_key: string, value: unknown): unknown {
  return typeof value === "number" ? jsonNumber(value) : value;
}

export function isObject(value: unknown): value is ByName {
  return Object.prototype.toString.call(value) === "[object Object]";
}

/**
 * True if `text` is an integer that changes when parsed as a double, such as 2^53 + 1. False for a double's own
 * shortest text, such as 9223372036854776000 for 2^63, since that prints back the same.
 */
export function losesDigits(text: string): boolean {
  if (!/^[+-]?\d{16,}$/.test(text) || !Number.isFinite(Number(text))) return false;
  const digits = text.replace(/^[+-]?0*|0+$/g, "");
  const shortest = Math.abs(Number(text))
    .toExponential()
    .replace(/\.|e.*/g, "");
  return digits !== shortest && BigInt(text) !== BigInt(Number(text));
}

/** Whether a text may be the name of a field or a result. A valid name needs no escaping in any output. */
export function isName(text: string): boolean {
  return /^[a-z]\w{0,63}$/i.test(text);
}

export const NAME_RULE = "A name has up to 64 ASCII letters, digits and underscores, and starts with a letter.";

/** Compares names, ignoring case and underscores: maxBackoff, MaxBackoff and max_backoff are one name. */
export function isSameName(a: string, b: string): boolean {
  const fold = (name: string): string => name.toLowerCase().replaceAll("_", "");
  return fold(a) === fold(b);
}

/** Returns the key of `named` that is the same name as `name`, or undefined if there is none. */
export function findSpelling(named: ByName<unknown>, name: string): string | undefined {
  return Object.hasOwn(named, name) ? name : Object.keys(named).find((key) => isSameName(key, name));
}

/** Like `named[name]`, but ignores case and underscores. */
export function lookUp<T>(named: ByName<T>, name: string): T | undefined {
  const spelling = findSpelling(named, name);
  return spelling === undefined ? undefined : named[spelling];
}

/**
 * Returns `given` with its keys spelled as in `wanted`. The Go adapter flattens a nested struct, so if `wanted` has
 * `fecGroup`, a port's `fec={"group":4}` becomes `fecGroup=4`.
 */
export function respellNames(wanted: ByName<unknown>, given: ByName): ByName {
  const entriesOf = ([name, value]: [string, Json]): [string, Json][] => {
    const spelling = findSpelling(wanted, name);
    if (spelling || !isObject(value)) return [[spelling ?? name, value]];
    const members = Object.entries(value).flatMap(([key, member]) => entriesOf([`${name}_${key}`, member]));
    return members.some(([key]) => Object.hasOwn(wanted, key)) ? members : [[name, value]];
  };
  return Object.fromEntries(Object.entries(given).flatMap(entriesOf));
}

/** The names in `named` that `other` lacks. */
export function namesOnlyInSecond(other: ByName<unknown>, named: ByName<unknown>): string[] {
  return Object.keys(named).filter((name) => !findSpelling(other, name));
}

/** Whether JSON holds a value without loss. It would turn NaN into null, and a Map into {}. */
export function isJson(value: unknown): value is Json {
  if (value === null || typeof value === "boolean" || typeof value === "string") return true;
  return Array.isArray(value) || isObject(value) ? Object.values(value).every(isJson) : Number.isFinite(value);
}

/**
 * Compact JSON as one word of printable ASCII: a space in a string becomes \u0020. Backticks and number signs are
 * escaped too, since Markdown and CI runners act on them.
 */
export function formatValue(value: Json): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, jsonNumberReplacer).replace(/[^!-~]|[`#]/g, escaped);
}

/** Returns a `name=value` word for each entry. */
export function formatNamed(named: ByName): string[] {
  return Object.entries(named).map(([name, value]) => `${name}=${formatValue(value)}`);
}

/** Parses the words that have an equals sign, and ignores the others. `read` parses a value. */
export function parseNamed(words: readonly string[], read: (text: string) => Json): ByName {
  const pairs = words.filter((word) => word.includes("=")).map((word) => word.split(/=(.*)/s));
  return Object.fromEntries(pairs.map(([name, value]) => [name, read(value)]));
}

// Words of the form name=value: the further fields that a team's own simulator takes, and the further numbers of its
// summary.

export type Named<Value = number> = Readonly<Record<string, Value>>;

/** The value of a further field. */
export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json };

/** Such a name is safe in a line of the protocol, and in every report. */
export function isName(text: string): boolean {
  return /^[a-z]\w{0,63}$/i.test(text);
}

export const NAME_RULE = "A name has up to 64 ASCII letters, digits and underscores, and starts with a letter.";

/** Names match in any case: maxBackoff, MaxBackoff and max_backoff are one name. */
export function isSameName(a: string, b: string): boolean {
  const fold = (name: string): string => name.toLowerCase().replaceAll("_", "");
  return fold(a) === fold(b);
}

/** The spelling that these named values have for a name. */
export function spellingIn(named: Named<unknown>, name: string): string | undefined {
  return Object.keys(named).find((key) => isSameName(key, name));
}

/** Whether JSON holds a value without loss. It would turn NaN into null, and a Map into {}. */
export function isJson(value: unknown): value is Json {
  if (value === null || typeof value === "boolean" || typeof value === "string") return true;
  const isPlain = Array.isArray(value) || Object.prototype.toString.call(value) === "[object Object]";
  return isPlain ? Object.values(value as object).every(isJson) : Number.isFinite(value);
}

/**
 * Compact JSON as one word of printable ASCII: a space in a string becomes \u0020. Backticks and number signs are
 * escaped too, since Markdown and CI runners act on them.
 */
export function formatValue(value: Json): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[^!-~]|[`#]/g, escaped);
}

/** Reads the words of a line that have an equals sign. */
export function parseNamed<Value>(words: readonly string[], read: (text: string) => Value): Named<Value> {
  const pairs = words.filter((word) => word.includes("=")).map((word) => word.split(/=(.*)/s));
  return Object.fromEntries(pairs.map(([name, value]) => [name, read(value)]));
}

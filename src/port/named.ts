// Named numbers: the further fields that a team's own simulator takes, and the further numbers of its summary.

export type Named = Readonly<Record<string, number>>;

/** Such a name is safe in a line of the protocol, and in every report. */
export function isName(text: string): boolean {
  return /^[a-z]\w{0,63}$/i.test(text);
}

/** Names match in any case: maxBackoff, MaxBackoff and max_backoff are one name. */
export function isSameName(a: string, b: string): boolean {
  const fold = (name: string): string => name.toLowerCase().replaceAll("_", "");
  return fold(a) === fold(b);
}

/** The spelling that these named numbers have for a name. */
export function spellingIn(named: Named, name: string): string | undefined {
  return Object.keys(named).find((key) => isSameName(key, name));
}

export function formatNamed(named: Named): string[] {
  return Object.entries(named).map(([name, value]) => `${name}=${value}`);
}

/** Reads the words of a line that have an equals sign. */
export function parseNamed(words: readonly string[], read: (text: string) => number): Named {
  const pairs = words.filter((word) => word.includes("=")).map((word) => word.split(/=(.*)/s));
  return Object.fromEntries(pairs.map(([name, value]) => [name, read(value)]));
}

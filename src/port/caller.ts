// Error messages name an option as the user would write it: as a flag on the command line, or as a key in the library.

export type Caller = "command line" | "library";

/** Returns, say, `--allow seed-sign` or `{ allow: "seed-sign" }`. If `value` is omitted, returns just the name. */
export function optionFor(caller: Caller, name: string, value?: string | true): string {
  if (caller === "library") {
    return value === undefined ? `the option \`${name}\`` : `\`{ ${name}: ${JSON.stringify(value)} }\``;
  }
  const flag = `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
  return typeof value === "string" ? `${flag} ${value}` : flag;
}

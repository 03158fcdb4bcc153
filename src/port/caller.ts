// Advice names an option in the way that its reader would give it.

export type Caller = "command line" | "library";

/** `--allow seed-sign` or `{ allow: "seed-sign" }`. With no value, the option's name. */
export function optionFor(caller: Caller, name: string, value?: string | true): string {
  if (caller === "library") {
    return value === undefined ? `the option \`${name}\`` : `\`{ ${name}: ${JSON.stringify(value)} }\``;
  }
  const flag = `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
  return typeof value === "string" ? `${flag} ${value}` : flag;
}

// A port that has a field or a result which the recording lacks has a feature that no case tests.
import { formatValue, type Named, namesMissingFrom } from "../../port/named.ts";
import { excerpt } from "../../port/text.ts";

export const STALE_RECORDING = "stale-recording";

function inWords(noun: string, names: readonly string[]): string {
  const quoted = names.map((name) => `\`${excerpt(formatValue(name).slice(1, -1))}\``);
  return `the ${noun}${names.length > 1 ? "s" : ""} ${quoted.join(" and ")}`;
}

/** Nothing where the port has no name of its own. Either side may be out of date, so this says what each one lacks. */
export function whyStale(noun: "field" | "result", recorded: Named<unknown>, ofPort: Named): string | undefined {
  const [extra, missing] = [namesMissingFrom(recorded, ofPort), namesMissingFrom(ofPort, recorded)];
  if (extra.length === 0) return undefined;
  return [
    `The port has ${inWords(noun, extra)}, which the recording lacks.`,
    ...(missing.length > 0 ? [`The recording has ${inWords(noun, missing)}, which the port lacks.`] : []),
    "If your Go has changed since it was recorded, record it again. If not, change the port.",
  ].join(" ");
}

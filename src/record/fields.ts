// Sees to it that a recording tries every further field of the reference, and that each is really read.
import type { FieldValues } from "../check/plan/recording.ts";
import { describeError, PortError } from "../port/connection.ts";
import { whatItTakes } from "../port/fields.ts";
import { formatValue, type Json, type Named, spellingIn } from "../port/named.ts";
import type { SimulateRequest } from "../port/request.ts";
import type { Session } from "../port/session.ts";
import { askAll, isSameResponse, type Response } from "./answers.ts";

/** A run that was asked, with its response. */
export type AskedRun = readonly [SimulateRequest, Response];

/** A field is tried on this many runs at a time, until one shows that it matters. */
const RUNS_AT_A_TIME = 200;

/** A field and some of its values, as --field takes them. */
export function fieldInWords(name: string, values: readonly Json[]): string {
  return `${name}=${values.map(formatValue).join()}`;
}

/** The fields of an earlier recording, with the given values in place of its own. */
export function mergedFields(earlier: FieldValues, given: FieldValues): FieldValues {
  const respelled = Object.entries(given).map(([name, values]) => [spellingIn(earlier, name) ?? name, values]);
  return { ...earlier, ...Object.fromEntries(respelled) };
}

/** Values for each field that the program lists, in its order and spelling. It must list every field in `given`. */
export function valuesFor(listed: Named<string>, known: FieldValues, given: FieldValues): FieldValues {
  const unknown = Object.keys(given).find((name) => !spellingIn(listed, name));
  if (unknown) throw new RangeError(`The program does not take the field ${unknown}: ${whatItTakes(listed)}.`);
  const missing = Object.keys(listed).filter((field) => !spellingIn(known, field));
  if (missing.length > 0) {
    const options = missing.map((field) => `--field ${field}=${listed[field]},...`).join(" ");
    throw new RangeError(
      "The program takes further fields, and a recording without them would check too little. " +
        `Give the values to try, each as JSON or as a bare word: ${options}`,
    );
  }
  return Object.fromEntries(Object.keys(listed).map((field) => [field, known[spellingIn(known, field) as string]]));
}

/** A value that is always refused is most likely mistyped, or one that the adapter cannot decode. */
export function requireEveryValue(fields: FieldValues, runs: readonly AskedRun[]): void {
  const refusals = runs.filter(([, response]) => response instanceof PortError);
  for (const [field, values] of Object.entries(fields)) {
    for (const value of values) {
      const hasValue = ([{ further }]: AskedRun): boolean => further?.[field] === value;
      if (runs.some((run) => hasValue(run) && !(run[1] instanceof PortError))) continue;
      const refusal = refusals.find(hasValue)?.[1] as PortError | undefined;
      const why = refusal ? `\n${describeError(refusal)}` : " Select the check compare/runs, or give fewer values.";
      throw new RangeError(`No run with ${fieldInWords(field, [value])} was answered, so it would go unchecked.${why}`);
    }
  }
}

/** Whether giving a field its next value changes the response to any of these runs. */
async function matters(session: Session, field: string, values: readonly Json[], runs: AskedRun[]): Promise<boolean> {
  const changed = runs.map(([run]) => {
    const next = values[(values.indexOf(run.further?.[field] as Json) + 1) % values.length];
    return { ...run, further: { ...run.further, [field]: next } };
  });
  const responses = await askAll(session, changed);
  return responses.some((response, i) => !isSameResponse(response, runs[i][1]));
}

/** An adapter that ignores a field gives a recording that passes any port of it. */
export async function requireEffect(session: Session, fields: FieldValues, runs: readonly AskedRun[]): Promise<void> {
  for (const [field, values] of Object.entries(fields).filter(([, { length }]) => length > 1)) {
    let hasEffect = false;
    for (let from = 0; from < runs.length && !hasEffect; from += RUNS_AT_A_TIME) {
      hasEffect = await matters(session, field, values, runs.slice(from, from + RUNS_AT_A_TIME));
    }
    if (hasEffect) continue;
    throw new RangeError(
      `No answer changes with ${fieldInWords(field, values)}. The adapter may not pass that field on, or these values ` +
        "may all act alike. If the field has no effect on the delays, give it a single value.",
    );
  }
}

// Sees to it that a recording tries every further field of the reference, and that each is really read.
import type { RecordedCase, Recording } from "../check/plan/recording.ts";
import { PortError } from "../port/connection.ts";
import { describeError } from "../port/describe-error.ts";
import { askFields, whatItTakes } from "../port/fields.ts";
import { isSameName, spellingIn } from "../port/named.ts";
import type { SimulateRequest } from "../port/request.ts";
import type { Session } from "../port/session.ts";
import { askAll, isSameResponse, type Response } from "./answers.ts";

type Fields = Recording["fields"];

/** A field is tried on this many runs at a time, until one shows that it matters. */
const RUNS_AT_A_TIME = 200;

/** The given fields in the order and the spelling of the reference, which must list exactly these. */
export async function matchFields(session: Session, given: Fields): Promise<Fields> {
  const listed = await askFields(session.ask);
  if (!listed) return given;
  const unknown = Object.keys(given).find((name) => !spellingIn(listed, name));
  if (unknown) throw new RangeError(`The program does not take the field ${unknown}: ${whatItTakes(listed)}.`);
  const valuesOf = (field: string) => Object.entries(given).find(([name]) => isSameName(name, field))?.[1];
  const missing = Object.keys(listed).filter((field) => !valuesOf(field));
  if (missing.length > 0) {
    const options = missing.map((field) => `--field ${field}=${listed[field]},...`).join(" ");
    throw new RangeError(
      `The program takes further fields, and a recording without them would check too little. Give the values to try: ${options}`,
    );
  }
  return Object.fromEntries(Object.keys(listed).map((field) => [field, valuesOf(field) ?? []]));
}

/** `runs` are all that were asked, with their responses. */
export function requireEveryValue(fields: Fields, runs: readonly (readonly [SimulateRequest, Response])[]): void {
  for (const [field, values] of Object.entries(fields)) {
    for (const value of values) {
      const responses = runs.filter(([{ further }]) => further?.[field] === value).map(([, response]) => response);
      if (responses.some((response) => !(response instanceof PortError))) continue;
      const why =
        responses[0] instanceof PortError ? `\n${describeError(responses[0])}` : " Select the check compare/runs.";
      throw new RangeError(`No run with ${field}=${value} was answered, so that value would go unchecked.${why}`);
    }
  }
}

/** Whether giving a field its next value changes any of these answers. */
async function matters(
  session: Session,
  field: string,
  values: readonly number[],
  cases: readonly RecordedCase[],
): Promise<boolean> {
  const changed = cases.map(({ request }) => {
    const run = request as SimulateRequest;
    const next = values[(values.indexOf(run.further?.[field] as number) + 1) % values.length];
    return { ...run, further: { ...run.further, [field]: next } };
  });
  const responses = await askAll(session, changed);
  return responses.some((response, i) => {
    const { answer, long } = cases[i];
    return !isSameResponse(response, { answer, long });
  });
}

/** An adapter that ignores a field gives a recording that passes any port of it. */
export async function requireEffect(session: Session, fields: Fields, cases: readonly RecordedCase[]): Promise<void> {
  const runs = cases.filter(({ request }) => request.name === "simulate");
  for (const [field, values] of Object.entries(fields).filter(([, { length }]) => length > 1)) {
    let hasEffect = false;
    for (let from = 0; from < runs.length && !hasEffect; from += RUNS_AT_A_TIME) {
      hasEffect = await matters(session, field, values, runs.slice(from, from + RUNS_AT_A_TIME));
    }
    if (hasEffect) continue;
    throw new RangeError(
      `No answer changes with ${field}=${values.join()}. The adapter may not pass that field on, or these values may all ` +
        "act alike. If the field has no effect on the delays, give it a single value.",
    );
  }
}

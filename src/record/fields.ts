// Sees to it that a recording tries every value of every further field, and that each field is really read.
import type { FieldValues, Question } from "../check/plan/recording.ts";
import { describeError } from "../port/connection.ts";
import type { Json } from "../port/named.ts";
import { formatRequest, type SimulateRequest } from "../port/request.ts";
import type { Session } from "../port/session.ts";
import { UsageError } from "../usage-error.ts";
import { type Asked, askAll, isSameAnswer, isUnsent } from "./answers.ts";
import { fieldInWords } from "./values.ts";

/** A field is tried on this many runs at a time, until one shows that it matters. */
const RUNS_AT_A_TIME = 200;
/** An invalid value is tried on this many runs, of up to this many messages. */
const INVALID = { runs: 6, mostMessages: 100 };

function valueIn({ request }: Question, field: string): Json {
  return (request as SimulateRequest).further?.[field] as Json;
}

function withValue({ check, request }: Question, field: string, value: Json): Question {
  const run = request as SimulateRequest;
  return { check, request: { ...run, further: { ...run.further, [field]: value } } };
}

function eachValue(fields: FieldValues): [field: string, value: Json][] {
  return Object.entries(fields).flatMap(([field, values]) => values.map((value): [string, Json] => [field, value]));
}

/** A value that is never answered is most likely mistyped, or one that the adapter cannot decode. */
export function requireEveryValue(fields: FieldValues, runs: readonly Asked[]): void {
  for (const [field, value] of eachValue(fields)) {
    const own = runs.filter((run) => valueIn(run, field) === value);
    if (own.some(({ error }) => !error)) continue;
    const error = own.at(0)?.error;
    const cure = error?.errorKind === "error" ? " If the program must refuse it, give it with --invalid." : "";
    const why = error ? `${cure}\n${describeError(error)}` : " Select the check compare/runs, or give fewer values.";
    throw new UsageError(`No run with ${fieldInWords(field, [value])} was answered, so it would go unchecked.${why}`);
  }
}

/** One of these runs with the field at its next value, where that changes the answer. */
async function showingEffect(
  session: Session,
  field: string,
  values: readonly Json[],
  runs: readonly Asked[],
): Promise<Asked | undefined> {
  for (let from = 0; from < runs.length; from += RUNS_AT_A_TIME) {
    const some = runs.slice(from, from + RUNS_AT_A_TIME);
    const nextFor = (run: Asked): Json => values[(values.indexOf(valueIn(run, field)) + 1) % values.length];
    const changed = some.map((run) => withValue(run, field, nextFor(run)));
    const shown = (await askAll(session, changed)).find((run, i) => !isUnsent(run) && !isSameAnswer(run, some[i]));
    if (shown) return shown;
  }
  return undefined;
}

/** For each field, a run that differs from a recorded one in that field alone, and has another answer. */
export async function runsShowingEffect(
  session: Session,
  fields: FieldValues,
  runs: readonly Asked[],
): Promise<Asked[]> {
  const found: Asked[] = [];
  for (const [field, values] of Object.entries(fields).filter(([, { length }]) => length > 1)) {
    const shown = await showingEffect(session, field, values, runs);
    if (!shown) {
      throw new UsageError(
        `No answer changes with ${fieldInWords(field, values)}. The adapter may not pass that field on, or these ` +
          "values may all act alike. If the field has no effect on the delays, give it a single value.",
      );
    }
    found.push(shown);
  }
  return found;
}

/** For each invalid value, a few runs that the program answers but for that value, and refuses with it. */
export async function invalidRuns(session: Session, invalid: FieldValues, runs: readonly Asked[]): Promise<Asked[]> {
  const answered = runs.filter(({ error }) => !error);
  const short = answered.filter(({ request }) => (request as SimulateRequest).count <= INVALID.mostMessages);
  const pool = short.length > 0 ? short : answered;
  const spread = pool.filter((_, i) => i % Math.ceil(pool.length / INVALID.runs) === 0);
  const found: Asked[] = [];
  for (const [field, value] of eachValue(invalid)) {
    const asked = await askAll(
      session,
      spread.map((run) => withValue(run, field, value)),
    );
    const other = asked.find(({ error }) => error?.errorKind !== "error");
    if (other) {
      const why = other.error
        ? `the simulator never gets it. ${describeError(other.error)}`
        : `the program answers \`${formatRequest(other.request)}\`. If it refuses only some runs, give the value with --field.`;
      throw new UsageError(`${fieldInWords(field, [value])} is given as invalid, but ${why}`);
    }
    found.push(...asked);
  }
  return found;
}

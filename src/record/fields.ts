// Makes sure that a recording tests the extra config fields of the user's simulator: every value is answered in some
// run, every field changes some answer, and every value from --invalid is refused.
import type { FieldValues, ToRecord } from "../check/plan/recording.ts";
import { describeError } from "../port/connection.ts";
import type { Json } from "../port/named.ts";
import { formatRequest, furtherOf, sizeOf } from "../port/request.ts";
import { UsageError } from "../usage-error.ts";
import { type Asked, isRejectedByAdapter, isSameAnswer, pickEvenly, type Recorder } from "./recorder.ts";
import { eachValue, formatField } from "./values.ts";

/** The search for a run that a field affects tries this many runs at a time. */
const SEARCH_BATCH_SIZE = 200;
/** Each invalid value is recorded in this many runs, of up to this many messages. */
const INVALID_RUNS = { count: 6, maxMessages: 100 };

function withValue({ check, request }: ToRecord, field: string, value: Json): ToRecord {
  return { check, request: { ...request, further: { ...furtherOf(request), [field]: value } } as ToRecord["request"] };
}

/** Throws if any field value appears in no answered run. Such a value is most likely mistyped. */
export function requireEveryValue(fields: FieldValues, runs: readonly Asked[]): void {
  for (const [field, value] of eachValue(fields)) {
    const withIt = runs.filter(({ request }) => furtherOf(request)[field] === value);
    if (withIt.some(({ error }) => !error)) continue;
    const error = withIt.at(0)?.error;
    const cure = error?.errorKind === "error" ? " If the program must refuse it, give it with --invalid." : "";
    const why = error ? `${cure}\n${describeError(error)}` : " Select the check compare/runs, or give fewer values.";
    throw new UsageError(`No run with ${formatField(field, [value])} was answered, so it would go unchecked.${why}`);
  }
}

/**
 * Changes one field in each of `runs` to its next value, until an answer changes. Returns the run whose answer changed.
 */
async function findEffect(recorder: Recorder, field: string, values: readonly Json[], runs: readonly Asked[]) {
  const nextValue = ({ request }: Asked): Json =>
    values[(values.indexOf(furtherOf(request)[field]) + 1) % values.length];
  for (let from = 0; from < runs.length; from += SEARCH_BATCH_SIZE) {
    const batch = runs.slice(from, from + SEARCH_BATCH_SIZE);
    const replies = await recorder.askEach(batch.map((run) => withValue(run, field, nextValue(run))));
    const changed = replies.find((run, i) => run && !isRejectedByAdapter(run) && !isSameAnswer(run, batch[i]));
    if (changed) return changed;
  }
  throw new UsageError(
    `No answer changes with ${formatField(field, values)}. The adapter may not pass that field on, or these ` +
      "values may all act alike. If the field has no effect on the delays, give it a single value.",
  );
}

/**
 * For each field with several values, returns a run that differs from one of `runs` in that field and in its answer.
 */
export async function recordEffects(recorder: Recorder, fields: FieldValues, runs: readonly Asked[]): Promise<Asked[]> {
  const found: Asked[] = [];
  for (const [field, values] of Object.entries(fields)) {
    if (values.length > 1) found.push(await findEffect(recorder, field, values, runs));
  }
  return found;
}

/** Puts each invalid value into a few runs that the program has answered, and records that it then refuses them. */
export async function recordInvalid(
  recorder: Recorder,
  invalid: FieldValues,
  runs: readonly Asked[],
): Promise<Asked[]> {
  const answered = runs.filter(({ error }) => !error);
  const short = answered.filter(({ request }) => sizeOf(request) <= INVALID_RUNS.maxMessages);
  const templates = pickEvenly(short.length > 0 ? short : answered, INVALID_RUNS.count);
  const found: Asked[] = [];
  for (const [field, value] of eachValue(invalid)) {
    const asked = await recorder.askInLimits(templates.map((run) => withValue(run, field, value)));
    const unrefused = asked.find(({ error }) => error?.errorKind !== "error");
    if (unrefused) {
      const why = unrefused.error
        ? `the simulator never gets it. ${describeError(unrefused.error)}`
        : `the program answers \`${formatRequest(unrefused.request)}\`. If it is valid in some runs or in all, give the value with --field.`;
      throw new UsageError(`${formatField(field, [value])} is given as invalid, but ${why}`);
    }
    found.push(...asked);
  }
  return found;
}

// Records a team's own reference. It fails closed: a recording that could pass a wrong port is never made.

import { type Plan, planCheck } from "../check/checks/plan.ts";
import { type CheckOptions, readOptions } from "../check/plan/options.ts";
import type { Recording } from "../check/plan/recording.ts";
import { selectedFunctions } from "../check/plan/selection.ts";
import type { FunctionName } from "../model/functions.ts";
import { describeError, NOT_PORTED, PortError } from "../port/connection.ts";
import { askFields, isFusing } from "../port/fields.ts";
import { portOf } from "../port/kinds.ts";
import { type Named, namesMissingFrom } from "../port/named.ts";
import { functionOf, sizeOf } from "../port/request.ts";
import { Session } from "../port/session.ts";
import { UsageError } from "../usage-error.ts";
import { type Asked, askAll, isSameAnswer } from "./answers.ts";
import { questionsFor } from "./cases.ts";
import { invalidRuns, requireEveryValue, runsShowingEffect } from "./fields.ts";
import { withoutUnfit } from "./left-out.ts";
import { requireSameFields, type Values, valuesFor } from "./values.ts";

export interface Taken {
  readonly recording: Recording;
  /** The requests that the program answered with `error`. */
  readonly refusals: readonly PortError[];
  readonly warnings: readonly string[];
}

const FUSED =
  "The program was built with fused multiply-adds. Unless it wraps each product in float64(...), a right port is " +
  "only `close` to it, and `wrong` where fusing flips a branch. From Go 1.21, build it with " +
  "-gcflags=all=-d=fmahash=qn, and record again.";

/** In reverse order, so that answers which depend on the earlier requests do not repeat either. */
async function requireRepeat(session: Session, first: readonly Asked[]): Promise<void> {
  const second = (await askAll(session, first.toReversed())).reverse();
  const [request] = first
    .filter((one, i) => !isSameAnswer(one, second[i]))
    .map((one) => one.request)
    .sort((a, b) => sizeOf(a) - sizeOf(b));
  if (!request) return;
  const message =
    "A second start gives another answer to the same request. Every answer must follow from its request alone: look " +
    "for a generator that is not seeded from it, the order of a map, or something kept from an earlier request.";
  throw new PortError("broken", message, { request });
}

function requireCasesOf(name: FunctionName, asked: readonly Asked[]): void {
  const own = asked.filter(({ request }) => request.name === name);
  if (own.some(({ error }) => !error)) return;
  const error = own.at(0)?.error;
  if (error) throw new UsageError(`The program refuses every request to ${name}.\n${describeError(error)}`);
  throw new UsageError(`The selected checks have no case of ${name} to record. Select the group compare as well.`);
}

/** What a program that does not answer `fields` is taken to list. */
function knownFields(given: Values, earlier: Values): Named {
  const names = [...Object.keys(earlier.fields), ...namesMissingFrom(earlier.fields, given.fields)];
  const { fields } = valuesFor(names, given, earlier);
  return Object.fromEntries(names.map((name) => [name, fields[name][0]]));
}

async function recordOn(session: Session, plan: Plan, given: Values, earlier: Values): Promise<Taken> {
  const { depth, onProgress } = plan.settings;
  const functions = selectedFunctions(plan.selection);
  const hasRuns = functions.includes("simulate");
  const listed = (hasRuns && (await askFields(session.demand))) || knownFields(given, earlier);
  const values = valuesFor(Object.keys(listed), given, earlier);
  requireSameFields(listed, given, values);
  const fused = (await isFusing(session.demand)) ? [FUSED] : [];

  onProgress("recording");
  const asked = await askAll(session, await questionsFor(plan, values.fields));
  const isRun = ({ request }: Asked): boolean => request.name === "simulate";
  // A bad value of one field may get every run refused, so it is looked for first.
  if (hasRuns) requireEveryValue(values.fields, asked.filter(isRun));
  for (const name of functions) requireCasesOf(name, asked);
  onProgress("asking again on a second start");
  await requireRepeat(session, asked);

  const { kept, notes } = withoutUnfit(asked);
  const runs = kept.filter(isRun);
  if (hasRuns) {
    kept.push(...(await runsShowingEffect(session, values.fields, runs)));
    kept.push(...(await invalidRuns(session, values.invalid, runs)));
  }
  const dropped = namesMissingFrom(listed, earlier.fields).map(
    (name) => `The program no longer lists the field ${name}, so its values were dropped.`,
  );
  return {
    recording: { depth, ...values, cases: kept.map((one) => ({ ...one, ...one.recorded })) },
    refusals: kept.flatMap(({ error }) => error ?? []),
    warnings: [...fused, ...notes, ...dropped, ...session.warnings],
  };
}

function complaintOf({ errorKind, message, details }: PortError): UsageError {
  const toSkip = `To record the other functions, pass --skip ${details.request && functionOf(details.request)}.`;
  const toRefuse =
    "To refuse a request, the program must answer `error` and go on. The Go adapter does so for a panic.";
  const cure = details.cause === NOT_PORTED ? toSkip : errorKind === "crash" ? toRefuse : "";
  return new UsageError(describeError(new PortError(errorKind, `${message} ${cure}`.trim(), details)));
}

/**
 * `given` has the values of the options, and `earlier` those of the recording that this one replaces. Throws a
 * `UsageError` for a wrong call, and where the program's answers make no sound recording.
 */
export async function record(
  command: readonly string[],
  given: Values,
  earlier: Values,
  options: CheckOptions,
): Promise<Taken> {
  const settings = readOptions(options, "command line");
  const plan = planCheck(settings, command);
  const askable = { functions: selectedFunctions(plan.selection), further: knownFields(given, earlier) };
  const session = new Session(portOf({ command }, { ...settings, ...askable }));
  try {
    return await recordOn(session, plan, given, earlier);
  } catch (error) {
    throw error instanceof PortError ? complaintOf(error) : error;
  } finally {
    await session.abort();
  }
}

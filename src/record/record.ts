// Records a team's own reference. It fails closed: a recording that could pass a wrong port is never made.
import { CHECKS } from "../check/checks/table.ts";
import { type CheckOptions, readOptions } from "../check/plan/options.ts";
import { type Plan, planCheck } from "../check/plan/plan.ts";
import type { FieldValues, RecordedCase, Recording } from "../check/plan/recording.ts";
import { functionsOf } from "../check/plan/selection.ts";
import type { FunctionName } from "../model/functions.ts";
import { describeError, PortError } from "../port/connection.ts";
import { askFields } from "../port/fields.ts";
import { portOf } from "../port/kinds.ts";
import { spellingIn } from "../port/named.ts";
import { functionOf, type Request, sizeOf } from "../port/request.ts";
import { Session } from "../port/session.ts";
import { askAll, isSameResponse, type Response } from "./answers.ts";
import { questionsFor } from "./cases.ts";
import { type AskedRun, mergedFields, requireEffect, requireEveryValue, valuesFor } from "./fields.ts";

export interface Taken {
  readonly recording: Recording;
  /** The requests that the program answered with `error`. */
  readonly refusals: readonly PortError[];
  readonly warnings: readonly string[];
}

/** In reverse order, so that answers which depend on the earlier requests do not repeat either. */
async function requireRepeat(
  session: Session,
  requests: readonly Request[],
  first: readonly Response[],
): Promise<void> {
  const second = (await askAll(session, requests.toReversed())).reverse();
  const [request] = requests
    .filter((_, i) => !isSameResponse(first[i], second[i]))
    .sort((a, b) => sizeOf(a) - sizeOf(b));
  if (!request) return;
  const message =
    "A second start gives another answer to the same request. Every answer must follow from its request alone: look " +
    "for a generator that is not seeded from it, the order of a map, or something kept from an earlier request.";
  throw new PortError("broken", message, { request });
}

function requireCasesOf(name: FunctionName, cases: readonly RecordedCase[], refusals: readonly PortError[]): void {
  if (cases.some(({ request, refused }) => request.name === name && !refused)) return;
  const refusal = refusals.find(({ details }) => details.request?.name === name);
  if (refusal) throw new RangeError(`The program refuses every request to ${name}.\n${describeError(refusal)}`);
  throw new RangeError(`The selected checks have no case of ${name} to record. Select the group compare as well.`);
}

async function recordOn(session: Session, plan: Plan, known: FieldValues, given: FieldValues): Promise<Taken> {
  const { depth, onProgress } = plan.settings;
  const hasRuns = functionsOf(plan.selection).includes("simulate");
  const listed = hasRuns && (await askFields(session.demand));
  const fields = listed ? valuesFor(listed, known, given) : known;
  const questions = await questionsFor(plan, fields);
  const requests = questions.map(({ request }) => request);
  onProgress("recording");
  const responses = await askAll(session, requests);
  const refusals = responses.filter((response) => response instanceof PortError);
  const cases = responses.map((response, i) => ({
    ...questions[i],
    ...(response instanceof PortError ? { answer: [], refused: true } : response),
  }));
  const runs = requests.flatMap((run, i): AskedRun[] => (run.name === "simulate" ? [[run, responses[i]]] : []));
  // A bad value of one field may get every run refused, so it is looked for first.
  if (hasRuns) requireEveryValue(fields, runs);
  for (const name of functionsOf(plan.selection)) requireCasesOf(name, cases, refusals);
  onProgress("asking again on a second start");
  await requireRepeat(session, requests, responses);
  if (hasRuns) await requireEffect(session, fields, runs);
  const dropped = Object.keys(known)
    .filter((name) => !spellingIn(fields, name))
    .map((name) => `The program no longer lists the field ${name}, so its values were dropped.`);
  return { recording: { depth, fields, cases }, refusals, warnings: [...dropped, ...session.warnings] };
}

function complaintOf(error: PortError): RangeError {
  const { trouble, details } = error;
  const cures: Partial<Record<typeof trouble, string>> = {
    unsupported: `To record the other functions, pass --skip ${details.request && functionOf(details.request)}.`,
    crash: "To refuse a request, the program must answer `error` and go on. The Go adapter does so for a panic.",
  };
  const message = [error.message, cures[trouble] ?? ""].join(" ").trim();
  return new RangeError(describeError(new PortError(trouble, message, details)));
}

/**
 * `given` has the values of --field, and `earlier` those of the recording that this one replaces. Throws a `RangeError`
 * for a wrong call, and where the program's answers make no sound recording.
 */
export async function record(
  command: readonly string[],
  given: FieldValues,
  earlier: FieldValues,
  options: CheckOptions,
): Promise<Taken> {
  const settings = readOptions(options, "command line");
  const plan = planCheck(CHECKS, settings, command);
  const known = mergedFields(earlier, given);
  const further = Object.fromEntries(Object.entries(known).map(([name, [first]]) => [name, first]));
  const functions = functionsOf(plan.selection);
  const session = new Session(portOf({ command }, settings.batch, { ...settings, functions, further }));
  try {
    return await recordOn(session, plan, known, given);
  } catch (error) {
    throw error instanceof PortError ? complaintOf(error) : error;
  } finally {
    await session.abort();
  }
}

// Records a team's own reference. It fails closed: a recording that could pass a wrong port is never made.
import { CHECKS } from "../check/checks/table.ts";
import { type CheckOptions, readOptions } from "../check/plan/options.ts";
import { type Plan, planCheck } from "../check/plan/plan.ts";
import type { RecordedCase, Recording } from "../check/plan/recording.ts";
import { functionsOf } from "../check/plan/selection.ts";
import { PortError } from "../port/connection.ts";
import { describeError } from "../port/describe-error.ts";
import { portOf } from "../port/kinds.ts";
import { NotSent } from "../port/not-sent.ts";
import { functionOf, sizeOf } from "../port/request.ts";
import { Session } from "../port/session.ts";
import { askAll, isSameResponse, type Response } from "./answers.ts";
import { MOST_SAMPLES, type Question, questionsFor, rowsOf } from "./cases.ts";
import { matchFields, requireEffect, requireEveryValue } from "./fields.ts";

export type RecordOptions = Pick<
  CheckOptions,
  "only" | "skip" | "depth" | "batch" | "timeout" | "startupTimeout" | "onProgress"
>;

export interface Taken {
  readonly recording: Recording;
  /** The requests that the program answered with `error`. */
  readonly refusals: readonly PortError[];
  readonly warnings: readonly string[];
}

/** In reverse order, so that answers which depend on the earlier requests do not repeat either. */
async function requireRepeat(
  session: Session,
  questions: readonly Question[],
  first: readonly Response[],
): Promise<void> {
  const requests = questions.map(({ request }) => request);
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

function requireEveryFunction(
  { selection }: Plan,
  cases: readonly RecordedCase[],
  refusals: readonly PortError[],
): void {
  for (const name of functionsOf(selection)) {
    if (cases.some(({ request }) => request.name === name)) continue;
    const refusal = refusals.find(({ details }) => details.request?.name === name);
    if (refusal) throw new RangeError(`The program refuses every request to ${name}.\n${describeError(refusal)}`);
    throw new RangeError(`The selected checks have no case of ${name} to record. Select the group compare as well.`);
  }
}

/** A long list of samples is worth its room only for the sake of a named number. */
function isWorthKeeping({ request, named }: RecordedCase): boolean {
  return !("samples" in request) || request.samples.length <= MOST_SAMPLES || named !== undefined;
}

async function recordOn(session: Session, plan: Plan, given: Recording["fields"]): Promise<Taken> {
  const { depth, onProgress } = plan.settings;
  const fields = functionsOf(plan.selection).includes("simulate") ? await matchFields(session, given) : {};
  const questions = await questionsFor(plan, rowsOf(fields));
  onProgress("recording");
  const responses = await askAll(
    session,
    questions.map(({ request }) => request),
  );
  const refusals = responses.filter((response) => response instanceof PortError);
  const cases = responses.flatMap((response, i) =>
    response instanceof PortError ? [] : [{ ...questions[i], ...response }],
  );
  requireEveryFunction(plan, cases, refusals);
  requireEveryValue(
    fields,
    questions.flatMap(({ request }, i) => (request.name === "simulate" ? [[request, responses[i]] as const] : [])),
  );
  onProgress("asking again on a second start");
  await requireRepeat(session, questions, responses);
  await requireEffect(session, fields, cases);
  const recording = { depth, fields, refused: refusals.length, cases: cases.filter(isWorthKeeping) };
  return { recording, refusals, warnings: [...session.warnings] };
}

function complaintOf(error: PortError): RangeError {
  const { trouble, details } = error;
  const cures: Partial<Record<typeof trouble, string>> = {
    unsupported: `To record the other functions, pass --skip ${details.request && functionOf(details.request)}.`,
    crash: "To have a request left out, the program must answer `error` and go on. The Go adapter does so for a panic.",
  };
  const message = [error.message, cures[trouble] ?? ""].join(" ").trim();
  return new RangeError(describeError(new PortError(trouble, message, details)));
}

/** Throws a `RangeError` for a wrong call, and where the program's answers make no sound recording. */
export async function record(
  command: readonly string[],
  fields: Recording["fields"],
  options: RecordOptions,
): Promise<Taken> {
  const settings = readOptions(options, "command line");
  const plan = planCheck(CHECKS, settings, command);
  const further = Object.fromEntries(Object.entries(fields).map(([name, [first]]) => [name, first]));
  const functions = functionsOf(plan.selection);
  const session = new Session(portOf({ command }, settings.batch, { ...settings, functions, further }));
  try {
    return await recordOn(session, plan, fields);
  } catch (error) {
    const reason = error instanceof NotSent ? session.stoppedBy : error;
    throw reason instanceof PortError ? complaintOf(reason) : error;
  } finally {
    await session.abort();
  }
}

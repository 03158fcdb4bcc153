// The steps of `holcheck record`. It stops with an error if the program's answers would make an unsound recording: if
// they do not repeat, or if a field, a value or a function would go untested.
import { type Plan, planCheck } from "../check/checks/plan.ts";
import { ignorePortError } from "../check/judge/failure.ts";
import { type CheckPortOptions, readOptions } from "../check/plan/options.ts";
import { describeLossLimits, type Recording } from "../check/plan/recording.ts";
import { selectedFunctions } from "../check/plan/selection.ts";
import type { FunctionName } from "../model/functions.ts";
import { describeError, errorDetailLines, NOT_PORTED, PortError } from "../port/connection.ts";
import { askFields } from "../port/fields.ts";
import { makePort } from "../port/kinds.ts";
import { type ByName, namesOnlyInSecond } from "../port/named.ts";
import { functionOf, furtherOf, sizeOf } from "../port/request.ts";
import { Session } from "../port/session.ts";
import { callPort } from "../port/text.ts";
import { UsageError } from "../usage-error.ts";
import { describeChanges } from "./changes.ts";
import { recordEffects, recordInvalid, requireEveryValue } from "./fields.ts";
import { isBeyondLimits } from "./loss-limits.ts";
import { carryOverCases, type OwnCase, recordOwnCases, respellCase } from "./own-cases.ts";
import { recordDelayStats } from "./own-delays.ts";
import { listQuestions } from "./questions.ts";
import { type Asked, isRejectedByAdapter, isSameAnswer, Recorder } from "./recorder.ts";
import { EVERYDAY_RUN_COUNT, longRunsForEachValue } from "./runs.ts";
import { recordSubstitutes } from "./substitutes.ts";
import { chooseValues, firstValues, requireSameFields, type Values } from "./values.ts";

/** The values of the options --field, --invalid and --cases. */
export interface GivenValues extends Values {
  readonly cases?: readonly OwnCase[];
}

export interface RecordResult {
  readonly recording: Recording;
  /** The requests that the program answered with `error`. */
  readonly refusals: readonly PortError[];
  /** Lines that say how the program differs from the recording that this one replaces. */
  readonly changes: readonly string[];
  readonly warnings: readonly string[];
}

const NO_VALUES: Values = { fields: {}, invalid: {} };
const FUSING_WARNING =
  "The program was built with fused multiply-adds. A right port is only `close` to it, and `wrong` where fusing flips " +
  "a branch. Build it with GOAMD64=v1 on amd64, or from Go 1.21 with -gcflags=all=-d=fmahash=qn, and record again. " +
  "Wrapping each product in float64(...) helps only if the Go calls nothing like math.Log or NormFloat64, which fuse too.";

/** Asks everything again in reverse order, which also catches an answer that depends on the requests before it. */
async function requireRepeat(recorder: Recorder, first: readonly Asked[]): Promise<void> {
  const second = (await recorder.askEach(first.toReversed())).reverse();
  const differing = first.filter((one, i) => !isSameAnswer(one, second[i])).map(({ request }) => request);
  const [request] = differing.sort((a, b) => sizeOf(a) - sizeOf(b));
  if (!request) return;
  const message =
    "A second start gives another answer to the same request. Every answer must follow from its request alone: look " +
    "for a generator that is not seeded from it, the order of a map, or something kept from an earlier request.";
  throw new PortError("broken", message, { request });
}

function requireAnswersTo(name: FunctionName, asked: readonly Asked[]): void {
  const own = asked.filter(({ request }) => request.name === name);
  if (own.some(({ error }) => !error)) return;
  const error = own.at(0)?.error;
  if (error) throw new UsageError(`The program refuses every request to ${name}.\n${describeError(error)}`);
  throw new UsageError(`The selected checks have no case of ${name} to record. Select the group compare as well.`);
}

/** Records follow-up runs, chosen from how the program answered the first batch, `runs`. */
async function recordMoreRuns(recorder: Recorder, plan: Plan, values: Values, runs: readonly Asked[]) {
  const { depth } = plan.settings;
  const check = "compare/counts";
  const accepted = runs.filter(({ error }) => !error).map(({ request }) => furtherOf(request));
  const longRuns = plan.selection.has(check) ? longRunsForEachValue(accepted, depth) : [];
  const long = await recorder.askInLimits(longRuns.map((request) => ({ check, request })));
  const substitutes = await recordSubstitutes(recorder, [...runs, ...long], depth);
  const all = [...runs, ...long, ...substitutes].filter((run) => !isRejectedByAdapter(run));
  const effects = await recordEffects(recorder, values.fields, all);
  return [...long, ...substitutes, ...effects, ...(await recordInvalid(recorder, values.invalid, all))];
}

/** Returns a warning for each kind of run that was asked for, and is not in the recording. */
function describeLeftOut({ lossLimits }: Recorder, asked: readonly Asked[]): string[] {
  const rejections = asked.filter(isRejectedByAdapter).map(({ error }) => error as PortError);
  const atHighLoss =
    "At high loss a delay runs away, or the program hangs or crashes. So the runs at these loss rates are left out: " +
    `${describeLossLimits(lossLimits)}.`;
  const warnings = lossLimits.length > 0 ? [atHighLoss] : [];
  if (rejections.length === 0) return warnings;
  const rejected = `The runs that the adapter cannot pass on are left out, ${rejections.length} in all. The first:`;
  return [...warnings, [rejected, ...errorDetailLines(rejections[0])].join("\n")];
}

/** Adds a sentence on what to do about an error of the program. */
function toUsageError({ errorKind, message, details }: PortError): UsageError {
  const toSkip = `To record the other functions, pass --skip ${details.request && functionOf(details.request)}.`;
  const toRefuse =
    "To refuse a request, the program must answer `error` and go on. The Go adapter does so for a panic.";
  const cure = details.cause === NOT_PORTED ? toSkip : errorKind === "crash" ? toRefuse : "";
  return new UsageError(
    describeError(new PortError(errorKind, `${callPort("program", message)} ${cure}`.trim(), details)),
  );
}

/** For each extra field in the options or in the earlier recording, returns its first value. */
function firstKnownValues(given: Values, earlier: Values): ByName {
  const names = [...Object.keys(earlier.fields), ...namesOnlyInSecond(earlier.fields, given.fields)];
  return firstValues(chooseValues(names, given, earlier).fields);
}

/** `earlier` is the recording that this one replaces. Throws a `UsageError` if no sound recording can be made. */
export async function record(
  command: readonly string[],
  given: GivenValues,
  earlier: Recording | undefined,
  options: CheckPortOptions,
): Promise<RecordResult> {
  // --seed and --runs apply only to the random realistic runs (`everydayRuns`). The cases from the book's checks keep
  // their defaults.
  const plan = planCheck(readOptions({ ...options, seed: undefined, runs: undefined }, "command line"), command);
  const { depth, onProgress } = plan.settings;
  const everydayOptions = { seed: readOptions(options).seed, runs: options.runs ?? EVERYDAY_RUN_COUNT[depth] };
  const functions = selectedFunctions(plan.selection);
  const hasRuns = functions.includes("simulate");
  const further = firstKnownValues(given, earlier ?? NO_VALUES);
  const session = new Session(makePort({ command }, { ...plan.settings, functions, further }), { asksAfterHang: true });
  const recorder = new Recorder(session);
  try {
    // If the program does not list its fields, use those from --field and from the earlier recording.
    const listed = (hasRuns && (await askFields(session.askOrFail))) || further;
    const values = chooseValues(Object.keys(listed), given, earlier ?? NO_VALUES);
    requireSameFields(listed, given, values);
    const cases = given.cases ?? (earlier ? carryOverCases(earlier, values.fields) : []);
    const ownCases = cases.map((one) => respellCase(one, values.fields));
    const fusing = await ignorePortError(session.ask({ name: "fusing", count: 1 }));

    onProgress("recording");
    let asked = await recorder.askInLimits(await listQuestions(plan, values.fields, everydayOptions));
    const runsSoFar = (): Asked[] => asked.filter(({ request }) => request.name === "simulate");
    // A bad value of one field may get every run refused, so check the values before the functions.
    if (hasRuns) requireEveryValue(values.fields, runsSoFar());
    for (const name of functions) requireAnswersTo(name, asked);
    if (hasRuns) asked = asked.concat(await recordMoreRuns(recorder, plan, values, runsSoFar()));
    asked = asked.concat(await recordDelayStats(recorder, runsSoFar(), plan.selection.get("compare/samples") ?? []));
    asked = asked.concat(await recordOwnCases(recorder, ownCases, values.fields, functions));

    onProgress("asking again on a second start");
    const kept = asked.filter((one) => !isRejectedByAdapter(one) && !isBeyondLimits(one.request, recorder.lossLimits));
    await requireRepeat(recorder, kept);
    const recording: Recording = {
      depth,
      ...everydayOptions,
      ...values,
      lossLimits: recorder.lossLimits,
      ownCases: ownCases.map(({ request }) => request),
      cases: kept.map((one) => ({ ...one, ...one.recorded })),
    };
    const warnings = [
      ...(fusing?.[0] === 1 ? [FUSING_WARNING] : []),
      ...describeLeftOut(recorder, asked),
      ...[...session.warnings].map((warning) => callPort("program", warning)),
    ];

    onProgress("comparing with the earlier recording");
    const changes = earlier ? await describeChanges(session, earlier, recording) : [];
    return { recording, refusals: kept.flatMap(({ error }) => error ?? []), changes, warnings };
  } catch (error) {
    throw error instanceof PortError ? toUsageError(error) : error;
  } finally {
    await session.abort();
  }
}

// A recording of a team's own simulator as the reference. The checks keep their ids, and their cases are the recorded
// ones.
import { optionFor } from "../../port/caller.ts";
import { type Ask, PortError } from "../../port/connection.ts";
import { askFields, FIELDS_REQUEST } from "../../port/fields.ts";
import { type Named, respellNames } from "../../port/named.ts";
import { functionOf, type Request, singleMessageRun, sizeOf } from "../../port/request.ts";
import { MAX_SIZE_GROWTH } from "../../port/timeout.ts";
import { UsageError } from "../../usage-error.ts";
import { trackRequests } from "../judge/attempt.ts";
import type { Case } from "../judge/case.ts";
import { measureClockOrigin } from "../judge/clock-origin.ts";
import { UNKNOWN_PROFILE } from "../judge/profile.ts";
import { STALE_RECORDING, whyStale } from "../judge/stale.ts";
import { whyLeftOut } from "../plan/exclusions.ts";
import type { Settings } from "../plan/options.ts";
import type { FieldValues, RecordedCase, RecordingFile } from "../plan/recording.ts";
import { CONVERSATION_CHECK, type Selection, selectedFunctions } from "../plan/selection.ts";
import type { Check } from "./check.ts";
import type { Identification, Reference } from "./reference.ts";
import { CHECKS } from "./table.ts";

/** A right simulator that drops messages would break every law. */
const NO_LAWS = "no law or test of chance runs against a recording";
const NO_CASES = "the recording has no case for it";

function asCase(recorded: RecordedCase): Case {
  return { kind: "recorded", request: recorded.request, recorded };
}

function withRecordedCases(check: Check, cases: readonly RecordedCase[]): Check {
  const own = cases.filter((recorded) => recorded.check === check.id).map(asCase);
  const whyAbsent = own.length > 0 || check.id === CONVERSATION_CHECK ? undefined : check.compares ? NO_CASES : NO_LAWS;
  return { ...check, whyAbsent, skip: undefined, cases: () => own };
}

/** What did not run never counts as passed, so a recording must have a case to send for each selected function. */
function requireCases({ file, cases }: RecordingFile, settings: Settings, selection: Selection): void {
  const isKnown = ({ check, request }: RecordedCase): boolean =>
    CHECKS.some(({ id, compares, functions }) => id === check && compares && functions.includes(functionOf(request)));
  if (!cases.every(isKnown)) throw new UsageError(`${file} cannot be the reference: \`record\` writes no such case.`);
  const sent = cases.filter(({ check, request }) => !whyLeftOut(request, selection.get(check) ?? [], settings));
  const missing = selectedFunctions(selection).filter((name) => !sent.some(({ request }) => request.name === name));
  if (missing.length === 0) return;
  const cure = cases.some(({ request }) => request.name === missing[0])
    ? " in the selected checks. Select the group compare as well."
    : `. Record it again with them, or pass ${optionFor(settings.caller, "skip", missing.join())}.`;
  throw new UsageError(`${file} has no cases of ${missing.join(" or ")}${cure}`);
}

/** A team's own simulator may add a fixed time to every trip, such as that on the wire. This measures around it. */
async function clockOriginOf(ask: Ask): Promise<number> {
  const [ofOneMs] = await ask(singleMessageRun(1));
  return measureClockOrigin(async (request) => (await ask(request)).map((delay) => delay - (ofOneMs - 1)));
}

/** A recording is compared on whatever draws it has. So this asks only for the port's fields and its clock's start. */
async function identify(ask: Ask, recorded: FieldValues, further: Named): Promise<Identification> {
  const withFields: Ask = (request) => ask({ ...request, further } as Request);
  const [fields, clock] = await Promise.all([trackRequests(ask, askFields), trackRequests(withFields, clockOriginOf)]);
  const stale = whyStale("field", recorded, respellNames(recorded, fields.result ?? {}));
  const errors = [
    ...(stale ? [new PortError("broken", stale, { request: FIELDS_REQUEST, cause: STALE_RECORDING })] : []),
    ...fields.errors,
    // The requests that measure the clock are not recorded, so the team's own simulator may refuse them too.
    ...clock.errors.filter(({ errorKind }) => errorKind !== "error"),
  ];
  const profile = { ...UNKNOWN_PROFILE, clockOrigin: clock.result ?? 0 };
  return { profile, answers: new Map(), errors, isCutShort: fields.isCutShort || clock.isCutShort };
}

/** A team's own simulator may refuse a run that is cut short, so this gives another recorded case. */
function smallerThan(bySize: readonly RecordedCase[], { request: large }: Case): Case | undefined {
  const smaller = bySize.filter(({ request }) => request.name === large.name && sizeOf(request) < sizeOf(large));
  const recorded = smaller.find(({ request }) => MAX_SIZE_GROWTH * sizeOf(request) >= sizeOf(large)) ?? smaller.at(-1);
  return recorded && asCase(recorded);
}

/** Throws a `UsageError` where the recording cannot serve the selected checks. */
export function recordedReference(recording: RecordingFile, settings: Settings, selection: Selection): Reference {
  requireCases(recording, settings, selection);
  const { file, fields, cases, omitted } = recording;
  const checks = CHECKS.map((check) => withRecordedCases(check, cases));
  const [further = {}] = cases.flatMap(({ request, refused }) =>
    "further" in request && !refused ? [request.further] : [],
  );
  const bySize = cases.toSorted((a, b) => sizeOf(a.request) - sizeOf(b.request));
  return {
    file,
    checks,
    isWhole: checks.every(({ whyAbsent, needsRandom }) => whyAbsent !== NO_CASES || needsRandom),
    hasParts: false,
    further,
    identify: (ask) => identify(ask, fields, further),
    smallerThan: (testCase) => smallerThan(bySize, testCase),
    blindSpots: (larger) => [
      `any request that the recording lacks, such as one with ${larger}`,
      ...(omitted ? [`requests that the reference refused as it was recorded: ${omitted}`] : []),
    ],
  };
}

// Builds the `Reference` for a check with --reference. The checks have the same ids as against the book, but each sends
// the cases that the recording has for it.
import { optionFor } from "../../port/caller.ts";
import { type Ask, PortError } from "../../port/connection.ts";
import { askFields, FIELDS_REQUEST } from "../../port/fields.ts";
import { type ByName, namesOnlyInSecond, respellNames } from "../../port/named.ts";
import { functionOf, furtherOf, type Request, sizeOf } from "../../port/request.ts";
import { MAX_SIZE_GROWTH } from "../../port/timeout.ts";
import { UsageError } from "../../usage-error.ts";
import { trackRequests } from "../judge/attempt.ts";
import type { Case } from "../judge/case.ts";
import { measureClockOrigin } from "../judge/clock-origin.ts";
import { UNKNOWN_PROFILE } from "../judge/profile.ts";
import { findUnsetMembers, STALE_RECORDING, whyStale } from "../judge/stale.ts";
import { whyExcludedAtDepth } from "../plan/exclusions.ts";
import type { Settings } from "../plan/options.ts";
import { describeLossLimits, type FieldValues, type RecordedCase, type RecordingFile } from "../plan/recording.ts";
import { PROTOCOL_CHECK_ID, type Selection, selectedFunctions } from "../plan/selection.ts";
import type { Check } from "./check.ts";
import type { Identification, Reference } from "./reference.ts";
import { CHECKS } from "./table.ts";

/**
 * Reasons for skipping a check. No law runs against a recording: a modified simulator may rightly break the laws, for
 * example by dropping messages.
 */
const NO_LAWS = "no law or test of chance runs against a recording";
const NO_CASES = "the recording has no case for it";

function asCase(recorded: RecordedCase): Case {
  return { kind: "recorded", request: recorded.request, recorded };
}

function withRecordedCases(check: Check, cases: readonly RecordedCase[]): Check {
  const own = cases.filter((recorded) => recorded.check === check.id).map(asCase);
  const whyAbsent = own.length > 0 || check.id === PROTOCOL_CHECK_ID ? undefined : check.compares ? NO_CASES : NO_LAWS;
  return { ...check, whyAbsent, skip: undefined, cases: () => own };
}

/** Throws unless the recording has a case to send for each selected function. An untested function must not pass. */
function requireCases({ file, cases }: RecordingFile, settings: Settings, selection: Selection): void {
  const isKnown = ({ check, request }: RecordedCase): boolean =>
    CHECKS.some(({ id, compares, functions }) => id === check && compares && functions.includes(functionOf(request)));
  if (!cases.every(isKnown)) throw new UsageError(`${file} cannot be the reference: \`record\` writes no such case.`);
  const sent = cases.filter(({ check, request }) => !whyExcludedAtDepth(request, selection.get(check) ?? [], settings));
  const missing = selectedFunctions(selection).filter((name) => !sent.some(({ request }) => request.name === name));
  if (missing.length === 0) return;
  const cure = cases.some(({ request }) => request.name === missing[0])
    ? " in the selected checks. Select the group compare as well."
    : `. Record it again with them, or pass ${optionFor(settings.caller, "skip", missing.join())}.`;
  throw new UsageError(`${file} has no cases of ${missing.join(" or ")}${cure}`);
}

/**
 * Asks which extra config fields the port has, and measures when its clock starts. A recording has the expected
 * answers, so the port's generator need not be identified.
 */
async function identify(ask: Ask, recorded: FieldValues, further: ByName): Promise<Identification> {
  const askWithFields: Ask = (request) => ask({ ...request, further } as Request);
  const [fields, clock] = await Promise.all([
    trackRequests(ask, askFields),
    trackRequests(askWithFields, measureClockOrigin),
  ]);
  const listed = respellNames(recorded, fields.result ?? {});
  const missingFields = fields.result ? namesOnlyInSecond(listed, recorded) : [];
  const unrecorded = [...namesOnlyInSecond(recorded, listed), ...findUnsetMembers(listed, recorded)];
  const stale = whyStale("field", unrecorded, missingFields);
  const errors = [
    ...(stale ? [new PortError("broken", stale, { request: FIELDS_REQUEST, cause: STALE_RECORDING })] : []),
    ...fields.errors,
    // Ignore refusals of the requests that measure the clock. They were never recorded, so the user's Go might refuse
    // them too.
    ...clock.errors.filter(({ errorKind }) => errorKind !== "error"),
  ];
  const profile = { ...UNKNOWN_PROFILE, clockOrigin: clock.result ?? 0 };
  return { profile, missingFields, answers: new Map(), errors, isCutShort: fields.isCutShort || clock.isCutShort };
}

/** Returns a recorded case of about a quarter of the size. A shortened run will not do, since it may be refused. */
function smallerThan(bySize: readonly RecordedCase[], { request: large }: Case): Case | undefined {
  const smaller = bySize.filter(({ request }) => request.name === large.name && sizeOf(request) < sizeOf(large));
  const recorded = smaller.find(({ request }) => MAX_SIZE_GROWTH * sizeOf(request) >= sizeOf(large)) ?? smaller.at(-1);
  return recorded && asCase(recorded);
}

/** Throws a `UsageError` if the recording cannot serve the selected checks. */
export function recordedReference(recording: RecordingFile, settings: Settings, selection: Selection): Reference {
  requireCases(recording, settings, selection);
  const { file, fields, cases, omitted, lossLimits } = recording;
  const checks = CHECKS.map((check) => withRecordedCases(check, cases));
  const answeredRun = cases.find(({ request, refused }) => request.name === "simulate" && !refused);
  const further = answeredRun ? furtherOf(answeredRun.request) : {};
  // Do not count cases marked `anyDepth`, such as those from --cases. They can be recorded even if --only excluded
  // their check.
  const recordedChecks = new Set(cases.filter(({ request }) => !request.anyDepth).map(({ check }) => check));
  const limits = describeLossLimits(lossLimits);
  const bySize = cases.toSorted((a, b) => sizeOf(a.request) - sizeOf(b.request));
  return {
    file,
    checks,
    hasAllChecks: CHECKS.every(({ id, compares, needsRandom }) => !compares || needsRandom || recordedChecks.has(id)),
    hasParts: false,
    further,
    identify: (ask) => identify(ask, fields, further),
    smallerThan: (testCase) => smallerThan(bySize, testCase),
    blindSpots: (tooBig) => [
      `any request that the recording lacks, such as one with ${tooBig}`,
      ...(limits ? [`runs at a loss rate that the recorded program is not meant for: ${limits}`] : []),
      ...(omitted ? [`requests that the reference refused as it was recorded: ${omitted}`] : []),
    ],
  };
}

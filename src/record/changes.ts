// Says how a program differs from the recording that `record` is about to replace, since nobody can review the diff of
// that file. It checks the program against the earlier cases, just as `check --reference` checks a port.
import { judgeCase } from "../check/judge/attempt.ts";
import type { Failure } from "../check/judge/failure.ts";
import { UNKNOWN_PROFILE } from "../check/judge/profile.ts";
import type { FieldValues, RecordedCase, Recording } from "../check/plan/recording.ts";
import { findSharedTraits, pickSmallest } from "../check/traits.ts";
import { FUNCTION_NAMES, type FunctionName } from "../model/functions.ts";
import { type Ask, withNamed } from "../port/connection.ts";
import { formatRequest, furtherOf, type Request, sizeOf } from "../port/request.ts";
import type { Session } from "../port/session.ts";
import { callPort, excerpt } from "../port/text.ts";
import { matchNames, type NameMap, renameFields, renameKeys } from "./values.ts";

/** The ways in which an answer can differ, as the words that follow a count such as "3 of 1,200". */
const CHANGE_KINDS = [
  "answers changed",
  "requests are newly refused",
  "requests cannot be compared, since the adapter no longer takes their values",
  "answers changed by rounding alone",
] as const;

/** How many cases are judged at once. Each holds some kilobytes while it waits for its answer. */
const MAX_PENDING_CASES = 4000;

interface Comparison {
  readonly request: Request;
  /** Undefined if the answer is the same as before. */
  readonly kind?: (typeof CHANGE_KINDS)[number] | "no answer";
  readonly message?: string;
}

/**
 * For each extra summary result, lists its values on the small requests (up to 3 samples) that both recordings have.
 * Equal lists under different names mean a rename.
 */
function resultFingerprints({ cases }: Recording, other: Recording): FieldValues {
  const isSmall = ({ request }: RecordedCase): boolean => request.name === "summarize" && sizeOf(request) <= 3;
  const otherLines = new Set(other.cases.filter(isSmall).map(({ request }) => formatRequest(request)));
  const byLine = new Map(cases.filter(isSmall).map(({ request, named }) => [formatRequest(request), named]));
  const shared = [...byLine].filter(([line]) => otherLines.has(line));
  const names = new Set(cases.flatMap(({ named }) => Object.keys(named ?? {})));
  return Object.fromEntries(
    [...names].map((name) => [name, shared.map(([line, named]) => [line, named?.[name] ?? null])]),
  );
}

function describeNames(noun: "field" | "result", before: FieldValues, after: FieldValues, names: NameMap): string[] {
  const added = Object.keys(after).filter((name) => ![...names.values()].includes(name));
  return [
    ...[...names].filter(([from, to]) => from !== to).map(([from, to]) => `The ${noun} ${from} is renamed to ${to}.`),
    ...Object.keys(before).flatMap((name) => (names.has(name) ? [] : [`The ${noun} ${name} is gone.`])),
    ...added.map((name) => `The ${noun} ${name} is new, and is left ${noun === "field" ? "unset" : "out"} below.`),
  ];
}

function classify({ verdict, errorKind }: Failure): Comparison["kind"] {
  if (errorKind === "error") return "requests are newly refused";
  if (errorKind === "unsupported") return "requests cannot be compared, since the adapter no longer takes their values";
  if (errorKind) return "no answer";
  return verdict === "close" ? "answers changed by rounding alone" : "answers changed";
}

/** Sends the earlier cases with their fields renamed and new fields unset. New and dropped results are ignored. */
async function compareCases(
  session: Session,
  cases: readonly RecordedCase[],
  fields: NameMap,
  results: NameMap,
): Promise<Comparison[]> {
  const keptResults = new Set(results.values());
  let hasFailed = false;
  const ask: Ask = async (request) => {
    const answer = await session.ask(request, () => !hasFailed);
    const kept = Object.entries(answer.named ?? {}).filter(([name]) => keptResults.has(name));
    // `subarray` gives the same numbers without `named`.
    return withNamed(answer.subarray(), Object.fromEntries(kept));
  };
  const compare = async (old: RecordedCase): Promise<Comparison> => {
    // The output shows `request`, which still has any field that is gone, since the earlier answer depends on it.
    const request = renameFields(old.request, fields);
    const sent = { ...old.request, further: renameKeys(furtherOf(old.request), fields) };
    const recorded = { ...old, named: renameKeys(old.named ?? {}, results) };
    const context = { profile: UNKNOWN_PROFILE, depth: "deep" } as const;
    const { failure, isCutShort } = await judgeCase({ kind: "recorded", request: sent, recorded }, ask, context);
    if (!failure) return isCutShort ? { request, kind: "no answer", message: session.stoppedBy?.message } : { request };
    // After a crash or a hang the comparison is void, so stop sending.
    hasFailed ||= classify(failure) === "no answer";
    const output =
      failure.kind === "error" && failure.output ? ` It printed: ${excerpt(failure.output.split("\n")[0])}` : "";
    return { request, kind: classify(failure), message: failure.message + output };
  };
  const comparisons: Comparison[] = [];
  for (let i = 0; i < cases.length; i += MAX_PENDING_CASES) {
    comparisons.push(...(await Promise.all(cases.slice(i, i + MAX_PENDING_CASES).map(compare))));
  }
  return comparisons;
}

function describeFunction(name: string, comparisons: readonly Comparison[]): string[] {
  // The messages were written for a port that fails a check, so reword them.
  const show = ({ request, message = "" }: Comparison): string[] => [
    `  ${excerpt(formatRequest(request))}`,
    `  ${callPort("new program", message).replaceAll(", not ", "; before, it was ")}`,
  ];
  const unanswered = comparisons.filter(({ kind }) => kind === "no answer");
  if (unanswered.length > 0) {
    const culprit = unanswered.find(({ message }) => message);
    return [`${name}: cannot be compared, since the program stopped answering.`, ...(culprit ? show(culprit) : [])];
  }
  const count = ({ length }: readonly Comparison[]): string => length.toLocaleString("en-US");
  const unchanged = comparisons.filter(({ kind }) => !kind).map(({ request }) => request);
  const lines = CHANGE_KINDS.flatMap((kind) => {
    const changed = comparisons.filter((one) => one.kind === kind);
    if (changed.length === 0) return [];
    const requests = changed.map(({ request }) => request);
    const shared = changed.length > 1 && findSharedTraits(requests, unchanged).words;
    const heading = `${name}: ${count(changed)} of ${count(comparisons)} ${kind}.${shared ? ` All have ${shared}.` : ""}`;
    return [`${heading} The smallest:`, ...show(pickSmallest(changed, ({ request }) => request))];
  });
  return lines.length > 0 ? lines : [`${name}: no answer changed.`];
}

function casesOf({ cases }: Recording, name: FunctionName): RecordedCase[] {
  return cases.filter(({ request }) => request.name === name);
}

/** Returns the lines to print. `session` runs the program that `recording` was just made from. */
export async function describeChanges(session: Session, earlier: Recording, recording: Recording): Promise<string[]> {
  const [oldResults, newResults] = [resultFingerprints(earlier, recording), resultFingerprints(recording, earlier)];
  const fields = matchNames(earlier.fields, recording.fields);
  const results = matchNames(oldResults, newResults);
  // A recording that lacks a function, as under --skip, says nothing about that function's fields or results.
  const isInBoth = (name: FunctionName): boolean => [earlier, recording].every((one) => casesOf(one, name).length > 0);
  const lines = [
    ...(isInBoth("simulate") ? describeNames("field", earlier.fields, recording.fields, fields) : []),
    ...(isInBoth("summarize") ? describeNames("result", oldResults, newResults, results) : []),
  ];
  const ownCases = new Set(recording.ownCases.map(formatRequest));
  const lostCases = earlier.ownCases
    .map((one) => formatRequest(renameFields(one, fields)))
    .filter((line) => !ownCases.has(line));
  lines.push(...lostCases.map((line) => `Your case is gone: ${excerpt(line)}`));
  for (const name of FUNCTION_NAMES) {
    const [before, after] = [casesOf(earlier, name), casesOf(recording, name)];
    if (isInBoth(name)) lines.push(...describeFunction(name, await compareCases(session, before, fields, results)));
    else if (before.length > 0) lines.push(`${name}: the new recording lacks it.`);
    else if (after.length > 0) lines.push(`${name}: the earlier recording lacks it.`);
  }
  return lines;
}

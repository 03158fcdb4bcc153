// Turns witnesses, the requests that each show one fault, into the report's findings. Each finding lists the checks
// that failed because of its fault.
import { CHANCE_LAWS } from "../../laws/index.ts";
import { SUMMARY_FIELDS } from "../../model/functions.ts";
import { optionFor } from "../../port/caller.ts";
import { type JsonNumber, jsonNumber } from "../../port/named.ts";
import { formatRequest, furtherOf } from "../../port/request.ts";
import type { FailedCase } from "../checks/failure-log.ts";
import type { Plan } from "../checks/plan.ts";
import { failingRequest, type Mismatch } from "../judge/failure.ts";
import { ALLOWABLE_CAUSES } from "../plan/allowable.ts";
import { type Finding, PART_IDS, type Stage } from "../report.ts";
import { isAtLeast } from "../verdict.ts";
import { faultsBehind, missingGuard } from "./fault-effects.ts";
import type { Prober } from "./prober.ts";
import { makeRunTable, type RunTable } from "./run-table.ts";
import { causeOf, failingFunction, testsProperty, type Witness } from "./witness.ts";

/** A finding shows 6 values of an answer. If the first wrong value is further in, they start 2 places before it. */
const SHOWN_VALUES = { length: 6, before: 2 };
/** The fields of a `Mismatch`. A finding shows those that its failure has, whatever the kind. */
type MismatchFields = Partial<Omit<Mismatch, "kind">>;
/** The words for each source of draws in a finding's `basis`. Go's draws are the default, and go unmentioned. */
const SOURCE_PHRASES = {
  go: [],
  reported: ["the port's own random numbers"],
  inferred: ["the losses and jitter in another run of the port"],
};

function composeMessage({ cause, failure, notes }: Witness, { sentence }: RunTable): string {
  // The cause's message replaces the failure's, since the finding shows the numbers anyway. An error has no numbers to
  // show, so its message stays.
  const seen = !cause || failure.kind === "error" ? (sentence ?? failure.message) : undefined;
  return [cause?.message, seen, ...notes].filter((one) => one !== undefined).join(" ");
}

/** Says where the expected values come from. Returns undefined if they are simply the reference's, on Go's draws. */
function describeBasis({ failure, model }: Witness): string | undefined {
  if (failure.kind !== "mismatch") return undefined;
  if (failure.isAgainstItself) return "the port's own earlier answers, which may be the wrong ones";
  const names = [...new Set(model.guesses.map(({ cause }) => cause.id))];
  const builtIn = names.length > 0 ? [`the model with ${names.join(" and ")} built in`] : [];
  return [...builtIn, ...SOURCE_PHRASES[failure.source ?? "go"]].join(", on ") || undefined;
}

/**
 * Returns labels for the values shown of a statistic's answer, starting at `offset`: "p50", "p99" and so on, then
 * "samples[0]" and so on for the samples that the port prints back. Returns undefined for a run, or for a single value.
 */
function nameValues({ failure }: Witness, offset: number): string[] | undefined {
  const request = failure.requests.at(-1);
  const { names, expected = [], actual = [] }: MismatchFields = failure;
  const length = Math.max(expected.length, actual.length);
  if (!request || !("samples" in request) || length < 2) return undefined;
  const own: readonly string[] = names ?? (request.name === "summarize" ? SUMMARY_FIELDS : [request.name]);
  return Array.from(
    { length: Math.min(length - offset, SHOWN_VALUES.length) },
    (_, i) => own[offset + i] ?? `samples[${offset + i - own.length}]`,
  );
}

/** Returns the finding's `stage`, a coarser form of its part that the JSON report has. */
function stageOf({ part, failure }: Witness): Stage {
  if (failure.isStateBug) return "state";
  if (failure.kind === "error") return "answer";
  const request = failingRequest(failure);
  if ("samples" in request) return request.name === "summarize" ? "summary" : request.name;
  const isAgainstGo = failure.kind === "mismatch" && failure.source === "go";
  if (isAgainstGo && failure.verdict === "equivalent" && failure.departure === "seed") return "seeding";
  if ((failure.part ?? part) === "delivery") return "delivery";
  // Delivery was handled above, so any other `failure.part` means a problem with the draws or with how they are used.
  if (failure.part || part === "generator") return "draws";
  return part ? "arrival" : "delays";
}

/**
 * Returns the id of the statistical law that the witness breaks, if any. --replay needs it, since it must then rerun
 * that law instead of comparing delays.
 */
function failedChanceLaw(witness: Witness): string | undefined {
  const { testCase } = witness.origin;
  const isOneRun = testsProperty(witness) && witness.failure.requests.length === 1;
  return isOneRun && testCase.kind === "law" && Object.hasOwn(CHANCE_LAWS, testCase.law) ? testCase.law : undefined;
}

/**
 * Returns a spelling hint if an extra config field has consecutive capitals, such as `maxRTO`. Adapters match field
 * names case-insensitively, but an in-process port that reads `config.maxRto` silently gets undefined.
 */
function spellingHint({ failure }: Witness): string | undefined {
  const run = failure.requests.at(-1);
  const key = Object.keys(run ? furtherOf(run) : {}).find((name) => /[A-Z]{2}/.test(name));
  return key && `The config has the key \`${key}\`, in just that spelling.`;
}

/** Returns the finding's advice, if any. An option is spelled as the caller would pass it: as a flag, or in code. */
function adviceFor(witness: Witness, { settings: { caller, require }, command }: Plan): string | undefined {
  const { verdict } = witness.failure;
  const cause = causeOf(witness);
  if (isAtLeast(verdict, require)) return undefined;
  if (cause && Object.hasOwn(ALLOWABLE_CAUSES, cause))
    return `If that is on purpose, pass ${optionFor(caller, "allow", cause)}.`;
  if (verdict === "close") return "docs/porting.md lists the ways in which each language loses a bit.";
  if (verdict !== "equivalent") return command ? undefined : spellingHint(witness);
  const keep = `To keep the port's draws, pass ${optionFor(caller, "require", "equivalent")}.`;
  return witness.advice ? `${witness.advice} ${keep}` : keep;
}

export function toFinding(witness: Witness, plan: Plan, table: RunTable = { rows: [] }): Finding {
  const { origin, failure, part, nearestPassing: nearest } = witness;
  const { index = 0, start = 0, expected = [], actual = [] }: MismatchFields = failure;
  const offset = Math.max(index < SHOWN_VALUES.length ? 0 : index - SHOWN_VALUES.before, start);
  const sliceShown = (values: ArrayLike<number>): JsonNumber[] =>
    Array.prototype.slice.call(values, offset - start, offset - start + SHOWN_VALUES.length).map(jsonNumber);
  const optional = {
    names: nameValues(witness, offset),
    advice: adviceFor(witness, plan),
    basis: describeBasis(witness),
    law: failedChanceLaw(witness),
    output: failure.kind === "error" && failure.output,
  };
  return {
    check: origin.check,
    checks: [origin.check],
    verdict: failure.verdict,
    part: part ?? null,
    cause: causeOf(witness) ?? null,
    stage: stageOf(witness),
    message: composeMessage(witness, table),
    requests: failure.requests.map(formatRequest),
    offset,
    expected: sliceShown(expected),
    actual: sliceShown(actual),
    messages: table.rows,
    nearest: nearest ? formatRequest(nearest) : null,
    ...Object.fromEntries(Object.entries(optional).filter(([, value]) => value)),
  };
}

/**
 * Witnesses with the same key share one finding. So a cause that shows in several parts of the port, such as float32,
 * is reported once.
 */
function findingKey(witness: Witness): string {
  return causeOf(witness) ?? witness.part ?? failingFunction(witness);
}

/**
 * Returns the faults in `found` to blame for a failed case. A guard is a default for an out-of-range input, such as
 * treating 0 streams as 1. A missing guard is blamed only if the request has such an input, or if there is nothing else
 * to blame.
 */
function blameFaults(failed: FailedCase, found: readonly Witness[], { settings }: Plan): Witness[] {
  const { verdict } = failed.failure;
  // A case that meets --require, such as one that is only `close`, is not blamed on a fault with a worse verdict.
  const candidates = faultsBehind(failed, found).filter(
    ({ failure }) => failure.verdict === verdict || !isAtLeast(verdict, settings.require),
  );
  const blamed = candidates.filter((fault) => missingGuard(fault)?.covers(failingRequest(failed.failure)) ?? true);
  return blamed.length > 0 ? blamed : candidates.slice(0, 1);
}

/** Returns the findings, sorted by `PART_IDS`. Those with no part come first. */
export async function toFindings(prober: Prober, found: Witness[], failed: FailedCase[]): Promise<Finding[]> {
  const keys = found.map(findingKey);
  const distinct = found.filter((_, i) => keys.indexOf(keys[i]) === i);
  const checks = new Map(distinct.map((witness) => [findingKey(witness), new Set([witness.origin.check])]));
  for (const one of failed)
    for (const fault of blameFaults(one, found, prober.plan)) checks.get(findingKey(fault))?.add(one.check);

  const findings = distinct.map(async (witness) => ({
    ...toFinding(witness, prober.plan, await makeRunTable(prober, witness)),
    checks: [...(checks.get(findingKey(witness)) ?? [])],
  }));
  const partIndex = ({ part }: Finding): number => (part ? PART_IDS.indexOf(part) : -1);
  return (await Promise.all(findings)).sort((a, b) => partIndex(a) - partIndex(b));
}

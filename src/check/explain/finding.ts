// Turns one witness, a request that shows a fault, into a finding of the report.
import { CHANCE_LAWS } from "../../laws/index.ts";
import { SUMMARY_FIELDS } from "../../model/functions.ts";
import { optionFor } from "../../port/caller.ts";
import { type JsonNumber, jsonNumber } from "../../port/named.ts";
import { formatRequest } from "../../port/request.ts";
import type { Plan } from "../checks/plan.ts";
import { failingRequest, type Mismatch } from "../judge/failure.ts";
import { ALLOWABLE_CAUSES } from "../plan/allowable.ts";
import type { Finding, Stage } from "../report.ts";
import { meets } from "../verdict.ts";
import type { RunTable } from "./run-table.ts";
import { causeOf, testsProperty, type Witness } from "./witness.ts";

/**
 * How many values of an answer are shown. Where the first wrong one comes late, this many right ones stand before it.
 */
const SHOWN_VALUES = { length: 6, before: 2 };
/** The fields of a `Mismatch`. A finding shows those that its failure has, whatever the kind. */
type MismatchFields = Partial<Omit<Mismatch, "kind">>;
const SOURCE_PHRASES = {
  go: [],
  offered: ["the port's own random numbers"],
  inferred: ["the losses and jitter in another run of the port"],
};

function composeMessage({ cause, failure, notes }: Witness, { sentence }: RunTable): string {
  // A cause's words take the place of the failure's, since the table shows the numbers. A missing answer has no table.
  const seen = !cause || failure.kind === "error" ? (sentence ?? failure.message) : undefined;
  return [cause?.message, seen, ...notes].filter((one) => one !== undefined).join(" ");
}

/** Whose the expected values are, where they are not the reference's on Go's draws. */
function describeBasis({ failure, model }: Witness): string | undefined {
  if (failure.kind !== "mismatch") return undefined;
  if (failure.isAgainstItself) return "the port's own earlier answers, which may be the wrong ones";
  const names = [...new Set(model.guesses.map(({ cause }) => cause.id))];
  const builtIn = names.length > 0 ? [`the model with ${names.join(" and ")} built in`] : [];
  return [...builtIn, ...SOURCE_PHRASES[failure.source ?? "go"]].join(", on ") || undefined;
}

/** The names of the values of a statistic's answer, from `offset` on: its own, and then the samples that it echoes. */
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

function stageOf({ part, failure }: Witness): Stage {
  if (failure.isOfState) return "state";
  if (failure.kind === "error") return "answer";
  const request = failingRequest(failure);
  if ("samples" in request) return request.name === "summarize" ? "summary" : request.name;
  const isAgainstGo = failure.kind === "mismatch" && failure.source === "go";
  if (isAgainstGo && failure.verdict === "equivalent" && failure.departure === "seed") return "seeding";
  if ((failure.part ?? part) === "delivery") return "delivery";
  // The judge sets a part before the delivery only where the draws, or the use of them, are wrong.
  if (failure.part || part === "generator") return "draws";
  return part ? "arrival" : "delays";
}

/** Set where the finding is a failed test of chance. --replay must then apply that test, and not compare the delays. */
function failedChanceLaw(witness: Witness): string | undefined {
  const { testCase } = witness.origin;
  const isOneRun = testsProperty(witness) && witness.failure.requests.length === 1;
  return isOneRun && testCase.kind === "law" && Object.hasOwn(CHANCE_LAWS, testCase.law) ? testCase.law : undefined;
}

/** An adapter finds a field in any case, but a function that reads `maxRto` for `maxRTO` gets undefined. */
function spellingHint({ failure }: Witness): string | undefined {
  const run = failure.requests.at(-1);
  const key = Object.keys((run?.name === "simulate" && run.further) || {}).find((name) => /[A-Z]{2}/.test(name));
  return key && `The config has the key \`${key}\`, in just that spelling.`;
}

/** What to do about a finding, beside fixing it, in the words of whoever called holcheck. */
function adviceFor(witness: Witness, { settings: { caller, require }, command }: Plan): string | undefined {
  const { verdict } = witness.failure;
  const cause = causeOf(witness);
  if (meets(verdict, require)) return undefined;
  if (cause && Object.hasOwn(ALLOWABLE_CAUSES, cause))
    return `If that is on purpose, pass ${optionFor(caller, "allow", cause)}.`;
  if (verdict === "close") return "docs/porting.md lists the ways in which each language loses a bit.";
  if (verdict !== "equivalent") return command ? undefined : spellingHint(witness);
  const keep = `To keep the port's draws, pass ${optionFor(caller, "require", "equivalent")}.`;
  return witness.advice ? `${witness.advice} ${keep}` : keep;
}

export function toFinding(witness: Witness, plan: Plan, table: RunTable = { rows: [] }): Finding {
  const { origin, failure, part, nearest } = witness;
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

// What follows from the faults found so far: which causes the model has built in, and the state of each part.
// A part is faulty once it has a finding. It is hidden where an earlier fault spoils its answers. Otherwise it is open,
// which means that the search may still find a fault in it.
import type { FunctionName } from "../../model/functions.ts";
import { CHANGES_INPUT } from "../../port/connection.ts";
import type { GuardCause } from "../causes/cause.ts";
import { GUARD_CAUSES } from "../causes/guards.ts";
import { type FailedCase, failedDrawTest } from "../checks/failure-log.ts";
import type { Outcome } from "../checks/outcome.ts";
import type { Plan } from "../checks/plan.ts";
import type { Failure } from "../judge/failure.ts";
import { functionOfPart, PART_IDS, type PartId, type Report } from "../report.ts";
import { compareVerdicts, meets } from "../verdict.ts";
import { type Model, withGuess } from "./model.ts";
import { PARTS_HIDDEN_BY } from "./parts.ts";
import { isSlightError } from "./symptoms.ts";
import { categoryOf, causeOf, failingFunction, type Witness } from "./witness.ts";

/** The guard that a witness has shown the port to lack. */
export function missingGuard({ cause }: Witness): GuardCause | undefined {
  return GUARD_CAUSES.find((guard) => guard === cause);
}

/** Whether a fault may show in the answers of a function. */
function affectsFunction(fault: Witness, name: FunctionName): boolean {
  const { kind, isOfState, requests } = fault.failure;
  // A crash that needs earlier requests may hit any function. So may a named cause that belongs to no part, such as
  // "number-text", unless the model has it built in.
  const isNamedWithoutPart = causeOf(fault) !== undefined && !fault.part && !fault.guess;
  if (kind === "error" ? requests.length > 1 : isNamedWithoutPart && !isOfState) return true;
  // A summary is made of the other two statistics.
  return failingFunction(fault) === name || (name === "summarize" && failingFunction(fault) !== "simulate");
}

/**
 * The known faults that may be the reason for a failure: they can affect its function, and their verdict is at least as
 * bad.
 */
export function faultsBehind(failed: { readonly failure: Failure }, found: readonly Witness[]): Witness[] {
  const isAsBad = ({ failure }: Witness): boolean => compareVerdicts(failure.verdict, failed.failure.verdict) >= 0;
  return found.filter((fault) => affectsFunction(fault, failingFunction(failed)) && isAsBad(fault));
}

/**
 * Whether the search can go on past a fault: the model has it built in, or it spoils only answers that can be avoided.
 */
function isAccountedFor(fault: Witness): boolean {
  return fault.guess !== undefined || missingGuard(fault) !== undefined || causeOf(fault) === CHANGES_INPUT;
}

function hidesPart(fault: Witness, part: PartId): boolean {
  if (isAccountedFor(fault)) return false;
  return fault.part ? (PARTS_HIDDEN_BY[fault.part] ?? []).includes(part) : affectsFunction(fault, functionOfPart(part));
}

export function buildModel(start: Model, found: readonly Witness[], name: FunctionName): Model {
  const guesses = found.flatMap((fault) => (fault.guess && affectsFunction(fault, name) ? [fault.guess] : []));
  const ignoresInputChanges = found.some((fault) => causeOf(fault) === CHANGES_INPUT);
  return guesses.reduce(withGuess, { ...start, ignoresInputChanges });
}

/**
 * Whether a known fault ends the search in a part. Each part gets one finding, but a function that changes its input
 * may give a wrong answer as well. With no part given, the question is about faults that have no part, such as a crash.
 */
function closesPart(fault: Witness, part: PartId | undefined): boolean {
  if (!part) return !fault.part && !isAccountedFor(fault);
  return (fault.part === part && causeOf(fault) !== CHANGES_INPUT) || hidesPart(fault, part);
}

/** Whether a known fault may be the reason for a witness in another part. If so, the witness gets no finding. */
function mayFollowFrom(fault: Witness, witness: Witness): boolean {
  switch (categoryOf(witness)) {
    case "rounding":
      return true;
    case "law":
      // Nearly any fault breaks some law. Only a named fault in the delivery is avoided when a law is tried again.
      return !(fault.part === "delivery" && fault.guess);
    case "guard":
      // A tiny error on a guarded value may come from the known fault's rounding.
      if (isSlightError(witness.failure)) return true;
      // A guard is tested under the model, with the delivery switched off. So neither of these faults can be the
      // reason.
      if (isAccountedFor(fault) || fault.part === "delivery") return false;
      // An unnamed fault, such as a timeout that adds the jitter, may go wrong on a guarded value too. But a fault that
      // gives wrong delays does not explain a crash.
      return !(witness.failure.kind === "error" && witness.request.name === "simulate");
    default:
      return false;
  }
}

/** Whether a witness may be of a fault that has not been found yet. */
export function isOpen(witness: Witness, found: readonly Witness[]): boolean {
  const faults = faultsBehind(witness, found);
  return !faults.some((fault) => closesPart(fault, witness.part) || mayFollowFrom(fault, witness));
}

/** Parts that must not be called sound: they had failures, which were put down to a known fault without proof. */
function partsInDoubt(wrong: readonly Witness[], failed: readonly FailedCase[], { settings }: Plan): PartId[] {
  const hasOtherDraws = failed.some(({ failure }) => failure.verdict === "equivalent");
  // A fault in the losses can make Go's draws look like other draws. Once it is found, the generator is cleared.
  const hidGoDraws = ({ part, model, guess }: Witness): boolean =>
    part === "retransmission" && (guess ?? model).source === "go" && model.judging.profile.source !== "go";
  const areDrawsOpen = !wrong.some(hidGoDraws);
  const doubts: [boolean, PartId[]][] = [
    [areDrawsOpen && hasOtherDraws && !meets("equivalent", settings.require), ["generator"]],
    [failed.some(failedDrawTest), areDrawsOpen ? ["generator", "jitter", "retransmission"] : ["retransmission"]],
    [wrong.some((fault) => affectsFunction(fault, "summarize") && !isAccountedFor(fault)), ["summary"]],
  ];
  return doubts.flatMap(([isInDoubt, parts]) => (isInDoubt ? parts : []));
}

export function assessParts(found: Witness[], failed: FailedCase[], plan: Plan, outcome: Outcome): Report["parts"] {
  const { compared, isReplayOnly, stoppedBy } = outcome;
  const faults = found.filter(({ failure }) => !meets(failure.verdict, plan.settings.require));
  const wrong = found.filter(({ failure }) => failure.verdict === "wrong");
  const inDoubt = partsInDoubt(wrong, failed, plan);
  const stateOf = (part: PartId): Report["parts"][PartId] => {
    if (faults.some((fault) => fault.part === part)) return "faulty";
    const wasChecked = compared.has(functionOfPart(part)) && !isReplayOnly && !stoppedBy;
    return wasChecked && !inDoubt.includes(part) && !wrong.some((fault) => hidesPart(fault, part)) ? "sound" : "hidden";
  };
  return Object.fromEntries(PART_IDS.map((part) => [part, stateOf(part)])) as Report["parts"];
}

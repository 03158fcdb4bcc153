// Works out what follows from the faults found so far (`found`): which causes to build into the model of the port,
// which failures still need explaining, and the state of each part of the port (`PART_IDS`).
//
// A part is "open" while the search may still find a fault in it. In the report, it ends up as one of:
// - faulty: it has a finding;
// - hidden: it was not checked, or a fault elsewhere may spoil its answers;
// - sound: it was checked, and is neither faulty nor hidden.
import type { FunctionName } from "../../model/functions.ts";
import { CHANGES_INPUT } from "../../port/connection.ts";
import type { GuardCause } from "../causes/cause.ts";
import { GUARD_CAUSES } from "../causes/guards.ts";
import { type FailedCase, failedDrawTest } from "../checks/failure-log.ts";
import type { Outcome } from "../checks/outcome.ts";
import type { Plan } from "../checks/plan.ts";
import type { Failure } from "../judge/failure.ts";
import { functionOfPart, PART_IDS, type PartId, type Report } from "../report.ts";
import { compareVerdicts, isAtLeast } from "../verdict.ts";
import { type Model, withGuess } from "./model.ts";
import { PARTS_HIDDEN_BY } from "./parts.ts";
import { isSlightError } from "./symptoms.ts";
import { categoryOf, causeOf, failingFunction, type Witness } from "./witness.ts";

/** Returns the witness's cause if that is a missing guard, and otherwise undefined. */
export function missingGuard({ cause }: Witness): GuardCause | undefined {
  return GUARD_CAUSES.find((guard) => guard === cause);
}

/** Whether a fault may show in the answers of a function. */
function affectsFunction(fault: Witness, name: FunctionName): boolean {
  const { kind, isStateBug, requests } = fault.failure;
  const cause = causeOf(fault);
  // A named cause with no part, such as "number-text", may affect any function, unless the model has it built in.
  // CHANGES_INPUT is the exception: it affects only the function that modifies its input.
  const isNamedWithoutPart = cause !== undefined && cause !== CHANGES_INPUT && !fault.part && !fault.guess;
  // An error or crash may affect any function if it needs earlier requests to show.
  if (kind === "error" ? requests.length > 1 : isNamedWithoutPart && !isStateBug) return true;
  // `summarize` is built on `percentile` and `mean`, so their faults affect it too.
  return failingFunction(fault) === name || (name === "summarize" && failingFunction(fault) !== "simulate");
}

/**
 * Returns the faults in `found` that may explain a failure: they affect its function, and their verdict is at least as
 * bad.
 */
export function faultsBehind(failed: { readonly failure: Failure }, found: readonly Witness[]): Witness[] {
  const isAsBad = ({ failure }: Witness): boolean => compareVerdicts(failure.verdict, failed.failure.verdict) >= 0;
  return found.filter((fault) => affectsFunction(fault, failingFunction(failed)) && isAsBad(fault));
}

/**
 * Whether later tests can work around a fault. They can if the model has it built in, if it is a missing guard, whose
 * inputs can be avoided, or if the port merely modifies its arguments.
 */
function isAccountedFor(fault: Witness): boolean {
  return fault.guess !== undefined || missingGuard(fault) !== undefined || causeOf(fault) === CHANGES_INPUT;
}

/** Whether a fault spoils the answers that would be needed to judge `part`. */
function hidesPart(fault: Witness, part: PartId): boolean {
  if (isAccountedFor(fault)) return false;
  return fault.part ? (PARTS_HIDDEN_BY[fault.part] ?? []).includes(part) : affectsFunction(fault, functionOfPart(part));
}

/** Returns `start` with the named causes that affect the function `name` built in. */
export function buildModel(start: Model, found: readonly Witness[], name: FunctionName): Model {
  const guesses = found.flatMap((fault) => (fault.guess && affectsFunction(fault, name) ? [fault.guess] : []));
  const ignoresInputChanges = found.some((fault) => causeOf(fault) === CHANGES_INPUT);
  return guesses.reduce(withGuess, { ...start, ignoresInputChanges });
}

/** Whether to stop searching `part` because of `fault`. Each part normally gets one finding. */
function closesPart(fault: Witness, part: PartId | undefined): boolean {
  // An undefined `part` stands for the faults that belong to no part, such as a crash.
  if (!part) return !fault.part && !isAccountedFor(fault);
  // A function that modifies its input may get a second finding, for a wrong answer.
  return (fault.part === part && causeOf(fault) !== CHANGES_INPUT) || hidesPart(fault, part);
}

/** Whether `witness` may be just a side effect of a known fault in another part. If so, it gets no finding. */
function mayFollowFrom(fault: Witness, witness: Witness): boolean {
  switch (categoryOf(witness)) {
    case "rounding":
      return true;
    case "law":
      // Nearly any fault breaks some law. The exception is a named fault in the delivery, since laws are then retested
      // on runs in which nothing blocks.
      return !(fault.part === "delivery" && fault.guess);
    // A guard is a rule for an odd input, such as "streams below 1 mean 1".
    case "guard":
      // A tiny error on an input that needs a guard may be rounding that the known fault causes.
      if (isSlightError(witness.failure)) return true;
      // Faults built into the model, and delivery faults, cannot affect the test of a guard: it compares with the
      // model, and has delivery switched off.
      if (isAccountedFor(fault) || fault.part === "delivery") return false;
      // A fault with no known cause, such as a timeout that adds the jitter, may also give wrong values on an input
      // that needs a guard. But it does not explain an error or a crash in `simulate`.
      return !(witness.failure.kind === "error" && witness.request.name === "simulate");
    default:
      return false;
  }
}

/** Whether a witness may show a fault that is not yet in `found`. */
export function isOpen(witness: Witness, found: readonly Witness[]): boolean {
  const faults = faultsBehind(witness, found);
  return !faults.some((fault) => closesPart(fault, witness.part) || mayFollowFrom(fault, witness));
}

/**
 * Returns the parts that must not be reported as sound, because failures that may be theirs were attributed to another
 * fault without proof.
 */
function partsInDoubt(wrong: readonly Witness[], failed: readonly FailedCase[], { settings }: Plan): PartId[] {
  const hasOtherDraws = failed.some(({ failure }) => failure.verdict === "equivalent");
  // A bug in deciding losses can make Go's draws look like another generator's. If such a bug was found, the generator
  // is no longer suspected.
  const disguisedGoDraws = ({ part, model, guess }: Witness): boolean =>
    part === "retransmission" && (guess ?? model).source === "go" && model.judging.profile.source !== "go";
  const mayBeGenerator = !wrong.some(disguisedGoDraws);
  const doubts: [boolean, PartId[]][] = [
    [mayBeGenerator && hasOtherDraws && !isAtLeast("equivalent", settings.require), ["generator"]],
    [failed.some(failedDrawTest), mayBeGenerator ? ["generator", "jitter", "retransmission"] : ["retransmission"]],
    [wrong.some((fault) => affectsFunction(fault, "summarize") && !isAccountedFor(fault)), ["summary"]],
  ];
  return doubts.flatMap(([isInDoubt, parts]) => (isInDoubt ? parts : []));
}

/** Returns the state of each part for the report: "faulty", "hidden" or "sound". */
export function assessParts(found: Witness[], failed: FailedCase[], plan: Plan, outcome: Outcome): Report["parts"] {
  const { compared, isReplayOnly, stoppedBy } = outcome;
  const faults = found.filter(({ failure }) => !isAtLeast(failure.verdict, plan.settings.require));
  const wrong = found.filter(({ failure }) => failure.verdict === "wrong");
  const inDoubt = partsInDoubt(wrong, failed, plan);
  const stateOf = (part: PartId): Report["parts"][PartId] => {
    if (faults.some((fault) => fault.part === part)) return "faulty";
    const wasChecked = compared.has(functionOfPart(part)) && !isReplayOnly && !stoppedBy;
    return wasChecked && !inDoubt.includes(part) && !wrong.some((fault) => hidesPart(fault, part)) ? "sound" : "hidden";
  };
  return Object.fromEntries(PART_IDS.map((part) => [part, stateOf(part)])) as Report["parts"];
}

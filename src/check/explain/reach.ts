// What follows from the witnesses that have been examined: the model, and which parts are open, faulty or hidden.
import type { FunctionName } from "../../model/functions.ts";
import { CHANGES_INPUT } from "../../port/connection.ts";
import type { GuardCause } from "../causes/cause.ts";
import { GUARDS } from "../causes/guards.ts";
import { type FailedCase, isOffByChance } from "../checks/failure-log.ts";
import type { Outcome } from "../checks/outcome.ts";
import type { Failure } from "../judge/failure.ts";
import type { Plan } from "../plan/plan.ts";
import { functionOfPart, PART_IDS, type PartId, type Report } from "../report.ts";
import { compareVerdicts, meets } from "../verdict.ts";
import { type Model, withGuess } from "./model.ts";
import { PARTS } from "./parts.ts";
import { isSlight } from "./symptoms.ts";
import { causeOf, functionIn, kindOf, type Witness } from "./witness.ts";

/** The guard whose lack a witness has shown. */
export function missingGuard({ cause }: Witness): GuardCause | undefined {
  return GUARDS.find((guard) => guard === cause);
}

/** Whether a fault may show in the answers of a function. */
function reaches(fault: Witness, name: FunctionName): boolean {
  const { trouble, stage, requests } = fault.failure;
  const isOfNumberText = !fault.part && !trouble && stage !== "state" && causeOf(fault) !== undefined;
  const wearsOut = trouble !== undefined && requests.length > 1;
  if (isOfNumberText || wearsOut) return true;
  // A summary is made of the other two statistics.
  return functionIn(fault) === name || (name === "summarize" && functionIn(fault) !== "simulate");
}

/** The faults that may be the reason for a failure: they reach its function, and are at least as bad. */
export function witnessesBehind(failed: { readonly failure: Failure }, found: readonly Witness[]): Witness[] {
  const isAsBad = ({ failure }: Witness): boolean => compareVerdicts(failure.verdict, failed.failure.verdict) >= 0;
  return found.filter((fault) => reaches(fault, functionIn(failed)) && isAsBad(fault));
}

/** Whether the port's other answers can be judged in spite of a fault. */
function isAccountedFor(fault: Witness): boolean {
  return fault.guess !== undefined || missingGuard(fault) !== undefined || causeOf(fault) === CHANGES_INPUT;
}

function hides(fault: Witness, part: PartId): boolean {
  if (isAccountedFor(fault)) return false;
  return fault.part ? PARTS[fault.part].hides.includes(part) : reaches(fault, functionOfPart(part));
}

export function modelAfter(start: Model, found: readonly Witness[], name: FunctionName): Model {
  const guesses = found.flatMap((fault) => (fault.guess && reaches(fault, name) ? [fault.guess] : []));
  const overlooksChanges = found.some((fault) => causeOf(fault) === CHANGES_INPUT);
  return guesses.reduce(withGuess, { ...start, overlooksChanges });
}

/** Each part gets one finding. A changed input does not count, since the answers are judged apart from it. */
function closes(fault: Witness, part: PartId | undefined): boolean {
  if (!part) return !fault.part && !isAccountedFor(fault);
  return (fault.part === part && causeOf(fault) !== CHANGES_INPUT) || hides(fault, part);
}

/** Whether a witness in an open part may still be the doing of a known fault. */
function mayFollowFrom(fault: Witness, witness: Witness): boolean {
  switch (kindOf(witness)) {
    case "rounding":
      return true;
    case "law":
      // A law knows nothing of the model. Only the delivery can be switched off for it.
      return !(fault.part === "delivery" && fault.guess);
    case "guard":
      // A slight error may be no more than rounding, with a guarded value as without.
      if (isSlight(witness.failure)) return true;
      // A time that is wrong for no known reason may depend on the guarded value too. The delivery is switched off
      // before a guard is blamed, and a run that gets no answer at all is another matter.
      if (isAccountedFor(fault) || fault.part === "delivery") return false;
      return !(witness.failure.trouble && witness.request.name === "simulate");
    default:
      return false;
  }
}

/** Whether a witness may be of a fault that has not been found yet. */
export function isOpen(witness: Witness, found: readonly Witness[]): boolean {
  return !witnessesBehind(witness, found).some((fault) => closes(fault, witness.part) || mayFollowFrom(fault, witness));
}

/** Parts with failures that were not looked into, since a known fault may or may not be their reason. */
function partsInDoubt(wrong: readonly Witness[], failed: readonly FailedCase[], { settings }: Plan): PartId[] {
  const hasOtherDraws = failed.some(({ failure }) => failure.verdict === "equivalent");
  // Where a fault in the losses turns out to have hidden Go's draws from the checks, it is why they saw others.
  const hidGoDraws = ({ part, model, guess }: Witness): boolean =>
    part === "retransmission" && (guess ?? model).source === "go" && model.standard.profile.source !== "go";
  const areDrawsOpen = !wrong.some(hidGoDraws);
  const doubts: [boolean, PartId[]][] = [
    [areDrawsOpen && hasOtherDraws && !meets("equivalent", settings.require), ["generator"]],
    [failed.some(isOffByChance), areDrawsOpen ? ["generator", "jitter", "retransmission"] : ["retransmission"]],
    [wrong.some((fault) => reaches(fault, "summarize") && !isAccountedFor(fault)), ["summary"]],
  ];
  return doubts.flatMap(([isInDoubt, parts]) => (isInDoubt ? parts : []));
}

export function partsAfter(
  found: readonly Witness[],
  failed: readonly FailedCase[],
  plan: Plan,
  { compared, isReplayOnly, stoppedBy }: Outcome,
): Report["parts"] {
  const faults = found.filter(({ failure }) => !meets(failure.verdict, plan.settings.require));
  const wrong = found.filter(({ failure }) => failure.verdict === "wrong");
  const inDoubt = partsInDoubt(wrong, failed, plan);
  const stateOf = (part: PartId): Report["parts"][PartId] => {
    if (faults.some((fault) => fault.part === part)) return "faulty";
    const wasChecked = compared.has(functionOfPart(part)) && !isReplayOnly && !stoppedBy;
    return wasChecked && !inDoubt.includes(part) && !wrong.some((fault) => hides(fault, part)) ? "sound" : "hidden";
  };
  return Object.fromEntries(PART_IDS.map((part) => [part, stateOf(part)])) as Report["parts"];
}

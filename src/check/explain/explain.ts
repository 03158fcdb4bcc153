// Turns failed test cases into the findings of the report. It runs after the verdict is settled, and cannot change it.
//
// A witness (witness.ts) is a request that shows one fault. A part is one stage of a port, such as "jitter" or
// "delivery" (`PART_IDS`). A cause is a known mistake, such as "full-rtt".
//
// The only state here is `found`, the witnesses examined so far. From `found`, fault-effects.ts derives two things:
// - the model: the reference with the named causes built in;
// - the parts that are left to search.
import { FUNCTION_NAMES, type FunctionName } from "../../model/functions.ts";
import type { Port } from "../../port/connection.ts";
import { excerpt } from "../../port/text.ts";
import type { FailedCase } from "../checks/failure-log.ts";
import type { Outcome } from "../checks/outcome.ts";
import type { Plan } from "../checks/plan.ts";
import { allPartsHidden, PART_IDS, type Report } from "../report.ts";
import { compareVerdicts, isAtLeast, type Requirement, worstVerdict } from "../verdict.ts";
import { confirmWitness } from "./confirm.ts";
import { findFirstDifferingDraw, recoverDrawSource } from "./draws.ts";
import { assessParts, buildModel, faultsBehind } from "./fault-effects.ts";
import { findNextWitnesses } from "./find.ts";
import { toFindings } from "./findings.ts";
import { nameCause } from "./name.ts";
import { findNearestPass } from "./nearest.ts";
import { openProber, type Prober } from "./prober.ts";
import { explainProcess, isProcessFault } from "./process-faults.ts";
import { smallestWitness } from "./recorded.ts";
import { shrinkWitness } from "./shrink.ts";
import { isHang } from "./symptoms.ts";
import { failingFunction, toWitness, type Witness, withNote } from "./witness.ts";

export type Explanation = Pick<Report, "findings" | "parts">;

const RETRY_LOOP_NOTE = "This run has loss, and the retry loop ends only on a draw at or above the loss rate.";

/**
 * Shrinks the first witness, reproduces it on a fresh process, and names its cause. If no cause fits, finds a similar
 * request that passes. The other witnesses fail in the same part, and serve as extra tests of a cause.
 */
async function examineWitness(prober: Prober, [first, ...others]: readonly Witness[]): Promise<Witness> {
  const isLossy = first.request.name === "simulate" && first.request.lossRate > 0;
  if (isHang(first.failure)) return isLossy ? withNote(first, RETRY_LOOP_NOTE) : first;
  const small = await shrinkWitness(prober, first);
  const confirmed = await confirmWitness(prober, small);
  const named = await nameCause(prober, confirmed, others);
  if (named.cause || named.failure.cause) return named;
  return findFirstDifferingDraw(prober, await findNearestPass(prober, named));
}

/**
 * Finds the faults behind the failures of one function, and appends a witness of each to `found`. Each named cause is
 * built into the model, and the search continues with whatever that model does not predict.
 */
async function explainFunction(prober: Prober, failed: FailedCase[], found: Witness[]): Promise<void> {
  // Each turn normally finds a fault in a new part. But if the cause belongs to another part than the suspected one,
  // the suspected part would be picked again forever. So limit the turns.
  for (let turn = 0; turn < PART_IDS.length; turn++) {
    const withCauses = buildModel(prober.plainModel, found, failingFunction(failed[0]));
    const model = await recoverDrawSource(prober, withCauses, failed);
    const witnesses = await findNextWitnesses(prober, failed, model, found);
    if (witnesses.length === 0) return;
    found.push(await examineWitness(prober, witnesses));
  }
}

/**
 * Returns the failures to explain for the function `name`: those with its worst verdict. Returns none if that verdict
 * meets --require and another function has a worse one.
 */
function selectFailures(all: readonly FailedCase[], name: FunctionName, require: Requirement): FailedCase[] {
  const worstOf = (some: readonly FailedCase[]) => worstVerdict(some.map(({ failure }) => failure.verdict));
  const own = all.filter((failed) => failingFunction(failed) === name);
  const verdict = worstOf(own);
  const isMinor = isAtLeast(verdict, require) && compareVerdicts(verdict, worstOf(all)) < 0;
  return isMinor ? [] : own.filter(({ failure }) => failure.verdict === verdict);
}

/** Returns one examined witness for each fault, over all four functions. */
async function findWitnesses(prober: Prober, all: FailedCase[], outcome: Outcome): Promise<Witness[]> {
  const { settings, reference } = prober.plan;
  const found: Witness[] = [];
  for (const name of FUNCTION_NAMES) {
    const failed = selectFailures(all, name, settings.require);
    if (failed.length === 0) continue;
    const plain = toWitness(failed[0], prober.plainModel);
    try {
      settings.onProgress(`explaining ${name}`);
      if (reference.hasParts) await explainFunction(prober, failed, found);
      else found.push(await smallestWitness(prober, failed, outcome));
      // If no fault was found that accounts for this function's failure, report its first failed case as it is.
      if (faultsBehind(failed[0], found).length === 0) found.push(plain);
    } catch (error) {
      // A bug in holcheck's explanation must not lose the verdict, so report the case unexplained.
      const note = `This could not be shrunk or named, because of an error in holcheck: ${excerpt(String(error))}`;
      found.push({ ...plain, notes: [note] });
    }
  }
  return found;
}

/**
 * Returns the findings, worst first, and the state of each part. It may send the port more requests, and restart it.
 */
export async function explainFailures(
  port: Port,
  plan: Plan,
  outcome: Outcome,
  all: readonly FailedCase[],
): Promise<Explanation> {
  const answerFailures = all.filter((failed) => !isProcessFault(failed));
  // If the port skips an answer, every later answer is matched with the wrong request. So explain only the skip.
  const skipped = answerFailures.filter(({ failure }) => failure.errorKind === "skipped");
  const failed = skipped.length > 0 ? skipped : answerFailures;
  const prober = openProber(port, plan, outcome.judging, failed);
  try {
    const found = await findWitnesses(prober, failed, outcome);
    const findings = await toFindings(prober, found, failed);
    // `explainProcess` starts new processes. A port may hold a lock or a socket, so end the current one first.
    await prober.session.drainAndKill();
    const processFaults = await explainProcess(prober, all.filter(isProcessFault));
    return {
      findings: [...processFaults, ...findings].sort((a, b) => compareVerdicts(b.verdict, a.verdict)),
      parts: plan.reference.hasParts ? assessParts(found, failed, plan, outcome) : allPartsHidden(),
    };
  } finally {
    await prober.session.abort();
  }
}

// Turns failed cases into findings. It comes after the verdict, and cannot change it.
//
// A witness is a request that shows one fault. The only state here is `found`, the witnesses that have been examined.
// Two things follow from that list: the model, which is the reference with the causes named so far built in; and which
// parts of the port are still open, because no fault has been found in them and none hides them.
import { FUNCTION_NAMES, type FunctionName } from "../../model/functions.ts";
import type { Port } from "../../port/connection.ts";
import { excerpt } from "../../port/text.ts";
import type { FailedCase } from "../checks/failure-log.ts";
import type { Outcome } from "../checks/outcome.ts";
import type { Plan } from "../checks/plan.ts";
import { allHidden, PART_IDS, type Report } from "../report.ts";
import { compareVerdicts, meets, type Requirement, worst } from "../verdict.ts";
import { confirmWitness } from "./confirm.ts";
import { findFirstOtherDraw, recoverDrawSource } from "./draws.ts";
import { findNextWitnesses } from "./find.ts";
import { toFindings } from "./findings.ts";
import { nameCause } from "./name.ts";
import { findNearestPass } from "./nearest.ts";
import { openProber, type Prober } from "./prober.ts";
import { explainProcess, isProcessFault } from "./process-faults.ts";
import { assessParts, buildModel, faultsBehind } from "./reach.ts";
import { smallestWitness } from "./recorded.ts";
import { shrinkWitness } from "./shrink.ts";
import { isHang } from "./symptoms.ts";
import { failingFunction, toWitness, type Witness, withNote } from "./witness.ts";

export type Explanation = Pick<Report, "findings" | "parts">;

const RETRY_LOOP_NOTE = "This run has loss, and the retry loop ends only on a draw at or above the loss rate.";

/** Shrinks, confirms and names the first witness. The others point to the same part, and help to prove its cause. */
async function examineWitness(prober: Prober, [first, ...others]: readonly Witness[]): Promise<Witness> {
  const isLossy = first.request.name === "simulate" && first.request.lossRate > 0;
  if (isHang(first.failure)) return isLossy ? withNote(first, RETRY_LOOP_NOTE) : first;
  const small = await shrinkWitness(prober, first);
  const confirmed = await confirmWitness(prober, small);
  const named = await nameCause(prober, confirmed, others);
  if (named.cause || named.failure.cause) return named;
  return findFirstOtherDraw(prober, await findNearestPass(prober, named));
}

/**
 * Finds the faults behind the failures of one function. Each cause that gets a name is built into the model, and the
 * search goes on for what that model still gets wrong.
 */
async function explainFunction(prober: Prober, failed: FailedCase[], found: Witness[]): Promise<void> {
  // Each turn usually finds the fault of one part, which is not searched again. But a cause may turn out to lie in
  // another part than was suspected, and the suspect would then come up for ever. So the turns are limited.
  for (let turn = 0; turn < PART_IDS.length; turn++) {
    const withCauses = buildModel(prober.plainModel, found, failingFunction(failed[0]));
    const model = await recoverDrawSource(prober, withCauses, failed);
    const witnesses = await findNextWitnesses(prober, failed, model, found);
    if (witnesses.length === 0) return;
    found.push(await examineWitness(prober, witnesses));
  }
}

/**
 * The failures of one function that have its worst verdict. None if that verdict meets --require and another function
 * has a worse one.
 */
function selectFailures(all: readonly FailedCase[], name: FunctionName, require: Requirement): FailedCase[] {
  const worstOf = (some: readonly FailedCase[]) => worst(some.map(({ failure }) => failure.verdict));
  const own = all.filter((failed) => failingFunction(failed) === name);
  const verdict = worstOf(own);
  const isMinor = meets(verdict, require) && compareVerdicts(verdict, worstOf(all)) < 0;
  return isMinor ? [] : own.filter(({ failure }) => failure.verdict === verdict);
}

async function findWitnesses(prober: Prober, all: FailedCase[], plan: Plan, outcome: Outcome): Promise<Witness[]> {
  const { settings, reference } = plan;
  const found: Witness[] = [];
  for (const name of FUNCTION_NAMES) {
    const failed = selectFailures(all, name, settings.require);
    if (failed.length === 0) continue;
    const plain = toWitness(failed[0], prober.plainModel);
    try {
      settings.onProgress(`explaining ${name}`);
      if (reference.hasParts) await explainFunction(prober, failed, found);
      else found.push(await smallestWitness(prober, failed, outcome));
      // Whatever else happens, a function that failed has a finding, or owes its failure to one that has.
      if (faultsBehind(failed[0], found).length === 0) found.push(plain);
    } catch (error) {
      // Not even a fault in the explanation may cost the user the verdict.
      const note = `This could not be shrunk or named, because of an error in holcheck: ${excerpt(String(error))}`;
      found.push({ ...plain, notes: [note] });
    }
  }
  return found;
}

export async function explainFailures(
  port: Port,
  plan: Plan,
  outcome: Outcome,
  all: readonly FailedCase[],
): Promise<Explanation> {
  const answerFailures = all.filter((failed) => !isProcessFault(failed));
  // Once an answer is skipped, the answers behind it are taken for other requests', and all look wrong.
  const skipped = answerFailures.filter(({ failure }) => failure.errorKind === "skipped");
  const failed = skipped.length > 0 ? skipped : answerFailures;
  const prober = openProber(port, plan, outcome.judging, failed);
  try {
    const found = await findWitnesses(prober, failed, plan, outcome);
    const findings = await toFindings(prober, found, failed, plan);
    // The next step starts the port anew. A port may hold a lock or a socket, so its current process must end first.
    await prober.session.abandon();
    const processFaults = await explainProcess(prober, all.filter(isProcessFault), plan);
    return {
      findings: [...processFaults, ...findings].sort((a, b) => compareVerdicts(b.verdict, a.verdict)),
      parts: plan.reference.hasParts ? assessParts(found, failed, plan, outcome) : allHidden(),
    };
  } finally {
    await prober.session.abort();
  }
}

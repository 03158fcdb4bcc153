// Failures in; out come the findings, and what can be said of each part.
import type { FunctionName } from "../../model/functions.ts";
import type { Port } from "../../port/connection.ts";
import { excerpt } from "../../port/text.ts";
import type { FailedCase } from "../checks/failure-log.ts";
import type { Outcome } from "../checks/outcome.ts";
import type { Plan } from "../plan/plan.ts";
import { functionsOf } from "../plan/selection.ts";
import type { Finding, PartId, Report } from "../report.ts";
import type { Settled } from "../settle.ts";
import { compareVerdicts, meets, type Verdict } from "../verdict.ts";
import { withAdvice } from "./advice.ts";
import { explainConversation, isOfConversation } from "./conversation.ts";
import { Examiner } from "./examine.ts";
import { Explainer, functionIn } from "./explainer.ts";
import { asFound } from "./find.ts";
import { toFinding } from "./finding.ts";
import { type Model, referenceModel } from "./model.ts";
import { explainOtherDraws } from "./other-draws.ts";
import { PART, PARTS } from "./parts.ts";
import { Retester } from "./retester.ts";

export type Explanation = Pick<Report, "findings" | "parts">;

/** One finding for each function, just as it was found. */
function unexplained(failed: readonly FailedCase[], model: Model, error: unknown): Finding[] {
  const note = `This could not be shrunk or named, because of an error in holcheck: ${excerpt(String(error))}`;
  const firsts = new Map(failed.toReversed().map((one) => [functionIn(one), one]));
  return [...firsts.values()].map((one) =>
    toFinding(asFound(one, model), { message: `${one.failure.message} ${note}` }),
  );
}

/** The findings about the port's answers, and the parts that they leave unseen. */
async function explainAnswers(
  failed: readonly FailedCase[],
  { settings }: Plan,
  outcome: Outcome,
  retester: Retester,
): Promise<{ findings: Finding[]; faulty: Set<PartId>; hidden: Set<PartId> }> {
  const has = (verdict: Verdict): boolean => failed.some(({ failure }) => failure.verdict === verdict);
  if (failed.length > 0) settings.onProgress("explaining the failures");
  const reference = referenceModel(outcome.standard);
  const examiner = new Examiner(retester, outcome.isReplayOnly);
  // Beside something worse, rounding is of no interest.
  const verdict = has("wrong") || has("equivalent") ? "wrong" : "close";
  const explainer = new Explainer(failed, verdict, reference, retester, examiner);
  await explainer.explain();
  const { found, model } = explainer;
  const findings = found.all;
  const faulty = new Set(meets(verdict, settings.require) ? [] : found.faulty);
  const hidden = new Set(verdict === "wrong" ? found.hidden : []);

  // A cause that brings Go's draws with it was the reason for the other draws.
  const isExplained = model.source === "go" && reference.source !== "go";
  const draws =
    found.isOpen(PART.generator) && !isExplained && (await explainOtherDraws(failed, reference, examiner, retester));
  if (!draws) return { findings, faulty, hidden };
  // A wrong port that has a generator of its own need not be told so, and a bug may well shift the draws.
  const isShown = findings.length === 0 || draws.isSlipInGo;
  if (!meets("equivalent", settings.require) && (isShown || !draws.hasGoGenerator))
    (isShown ? faulty : hidden).add("generator");
  return { findings: isShown ? [...findings, draws.finding] : findings, faulty, hidden };
}

export async function explainFailures(
  port: Port,
  plan: Plan,
  outcome: Outcome,
  settled: Settled,
): Promise<Explanation> {
  const ofConversation = settled.failed.filter(isOfConversation);
  const ofAnswers = settled.failed.filter((one) => !isOfConversation(one));
  // Once an answer is skipped, the answers behind it are taken for other requests', and all look wrong.
  const skipped = ofAnswers.filter(({ failure }) => failure.trouble === "skipped");
  const failed = skipped.length > 0 ? skipped : ofAnswers;
  const retester = new Retester(port, plan, outcome.standard.depth, failed);
  const { findings, faulty, hidden } = await explainAnswers(failed, plan, outcome, retester)
    // Not even a fault in the explanation may cost the user the verdict.
    .catch((error) => ({
      findings: unexplained(failed, referenceModel(outcome.standard), error),
      faulty: new Set<PartId>(),
      hidden: new Set(PARTS.map(({ id }) => id)),
    }))
    .finally(() => retester.session.abort());

  const all = [...(await explainConversation(port, plan, ofConversation, outcome.isReplayOnly)), ...findings];
  const isSeen = (name: FunctionName): boolean =>
    functionsOf(plan.selection).includes(name) &&
    outcome.compared.has(name) &&
    !outcome.isReplayOnly &&
    !outcome.stoppedBy;
  const stateOf = ({ id, of }: (typeof PARTS)[number]): Report["parts"][PartId] =>
    faulty.has(id) ? "faulty" : hidden.has(id) || !isSeen(of) ? "hidden" : "sound";
  return {
    findings: all.sort((a, b) => compareVerdicts(b.verdict, a.verdict)).map((finding) => withAdvice(finding, plan)),
    parts: Object.fromEntries(PARTS.map((part) => [part.id, stateOf(part)])) as Report["parts"],
  };
}

// A whole check of one port, from its start to the report.
import { type Port, PortError } from "../port/connection.ts";
import { VERSION } from "../version.ts";
import { toFinding } from "./investigate/finding.ts";
import { surplusRequests } from "./investigate/history.ts";
import { Investigation } from "./investigate/investigation.ts";
import { type Flaw, flawOf } from "./judge/flaw.ts";
import { knowsDraws } from "./judge/identify.ts";
import type { Settings } from "./options.ts";
import { NEEDLESS } from "./own-draws.ts";
import type { CheckResult, Finding, Report } from "./result.ts";
import { ALL_CHECKS, CONVERSATION, selectChecks } from "./select.ts";
import { Session } from "./session.ts";
import { type Outcome, Survey } from "./survey.ts";
import { compareVerdicts, meets, worst } from "./verdict.ts";

const NOT_SELECTED = "not selected";
const NOT_REACHED = "the run stopped before it";

/** Surveys and investigates. Where the conversation breaks, what was confirmed before still stands. */
async function examine(survey: Survey, selected: ReadonlySet<string>): Promise<Finding[]> {
  const { session, outcomes } = survey;
  let investigation: Investigation | undefined;
  try {
    await survey.run(selected);
    // Only the end of a process shows that it gave no surplus answer, and so that its answers were not shifted.
    await session.finish();
    investigation = new Investigation(survey);
    await investigation.run();
    return investigation.ledger.findings;
  } catch (error) {
    if (!(error instanceof PortError)) throw error;
    const confirmed = investigation?.ledger.findings ?? [];
    const { greeting } = session.port;
    const flaw = flawOf(error);
    const found = error.trouble === "surplus" ? await surplusRequests(session) : flaw.requests;
    const finding = toFinding(CONVERSATION.id, {
      ...flaw,
      requests: found.length > 0 || !greeting ? found : [greeting],
    });
    outcomes.set(CONVERSATION.id, { verdict: "unchecked", cases: 1 });
    for (const [id, outcome] of outcomes) {
      if (!("verdict" in outcome) || outcome.verdict === "exact" || confirmed.some(({ checks }) => checks.includes(id)))
        continue;
      outcomes.set(id, { ...outcome, verdict: "unchecked" });
      if (id !== CONVERSATION.id) finding.checks.push(id);
    }
    return [...confirmed, finding];
  } finally {
    await session.abandon();
  }
}

/** A selection of checks that all turn out not to apply has checked nothing. */
function nothingApplied({ outcomes }: Survey): Finding[] {
  const others = [...outcomes].filter(([id]) => id !== CONVERSATION.id);
  if (others.length === 0 || others.some(([, outcome]) => "verdict" in outcome)) return [];
  outcomes.set(CONVERSATION.id, { verdict: "unchecked", cases: 1 });
  const flaw: Flaw = {
    verdict: "unchecked",
    stage: "answer",
    message: "No selected check applies to this port. Select others.",
    requests: [],
  };
  return [toFinding(CONVERSATION.id, flaw)];
}

function resultOf({ id, title }: { id: string; title: string }, outcome: Outcome, { require }: Settings): CheckResult {
  if ("skipped" in outcome) return { id, title, status: "skipped", verdict: null, cases: 0, reason: outcome.skipped };
  return { id, title, status: meets(outcome.verdict, require) ? "passed" : "failed", ...outcome };
}

function uncheckedIn(checks: CheckResult[], { identified, knowledge, coverage }: Survey): string[] {
  const skipped = new Map<string, string[]>();
  for (const { id, reason } of checks)
    if (reason && reason !== NEEDLESS) skipped.set(reason, [...(skipped.get(reason) ?? []), id]);
  const notes = [...skipped].map(
    ([reason, ids]) => `${ids.length > 3 ? `${ids.length} checks` : ids.join(", ")}: ${reason}`,
  );
  const { largest } = coverage.summary();
  if (largest.samples > 0 && !coverage.sawEcho)
    notes.push("whether `percentile` changes its samples: the port does not echo them");
  if (identified && largest.messages > 0 && !knowsDraws(knowledge)) {
    const why = knowledge.offersRandom
      ? "`simulate` does not spend the draws of `random` in Go's order"
      : "the port does not answer `random`";
    notes.push(`a loss rate that is off by less than about 0.006: ${why}`);
  }
  return notes;
}

export async function runChecks(port: Port, settings: Settings, command: readonly string[] | null): Promise<Report> {
  const selected = selectChecks(settings);
  const survey = new Survey(settings, new Session(port));
  const findings = [...(await examine(survey, selected)), ...nothingApplied(survey)];
  const checks = ALL_CHECKS.map((check) =>
    resultOf(
      check,
      survey.outcomes.get(check.id) ?? { skipped: selected.has(check.id) ? NOT_REACHED : NOT_SELECTED },
      settings,
    ),
  );
  const verdict = worst(checks.flatMap((check) => check.verdict ?? []));
  return {
    schema: 1,
    version: VERSION,
    verdict,
    require: settings.require,
    passed: meets(verdict, settings.require),
    complete: settings.only.length === 0 && settings.skip.length === 0,
    seed: settings.seed,
    runs: settings.runs,
    command: command && [...command],
    checks,
    findings: findings.toSorted((a, b) => compareVerdicts(b.verdict, a.verdict) || Number(!a.cause) - Number(!b.cause)),
    covered: survey.coverage.summary(),
    unchecked: uncheckedIn(checks, survey),
    warnings: [...survey.session.warnings],
  };
}

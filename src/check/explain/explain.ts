// Failures in, findings out. Failures are grouped by their place, and one lead of each group is investigated.
import type { Port } from "../../port/connection.ts";
import { costOf, sizeOf } from "../../port/request.ts";
import { excerpt } from "../../port/text.ts";
import { GUARDS } from "../causes/guards.ts";
import type { FailedCase } from "../checks/failure-log.ts";
import type { RunRecord } from "../checks/record.ts";
import { deciding } from "../judge/failure.ts";
import type { Finding } from "../report.ts";
import { compareVerdicts } from "../verdict.ts";
import { explainUnchecked } from "./conversation.ts";
import { toFinding } from "./finding.ts";
import { type Bug, investigate } from "./investigate.ts";
import { type Lead, leadsIn, locate, placeOf } from "./lead.ts";
import { repeatedFinding } from "./replayed.ts";
import { Retester } from "./retester.ts";
import type { Theory } from "./theory.ts";

interface Open {
  readonly failed: FailedCase;
  readonly leads: readonly Lead[];
}

/** After this many leads, a port has more bugs than anyone will mend in one go. */
const MOST_LEADS = 16;
/** Failures that are placed in one round. Placing one costs up to three requests. */
const MOST_PLACED = 400;
const MOST_RIVALS = 6;
const LARGEST_RIVAL = 60;

function blame(finding: Finding | undefined, { check }: FailedCase): void {
  if (finding && !finding.checks.includes(check)) finding.checks.push(check);
}

/** Faults of state come first, since they spoil other answers. Then single answers, which are the easiest to name. */
function urgency({ failure, testCase: { kind } }: FailedCase): number {
  // A second start differs from the first under every fault of state, so it says the least about which.
  if (kind === "second start") return 0;
  if (failure.stage === "state") return 4;
  return kind === "replay" ? 3 : kind === "compare" ? 2 : 1;
}

/** A guarded value comes late, so that a common bug is not credited to a check of the guards. */
function hasGuardedValue({ failure }: FailedCase): boolean {
  return GUARDS.some(({ covers }) => covers(deciding(failure)));
}

function inOrderOfInterest(a: FailedCase, b: FailedCase): number {
  return (
    compareVerdicts(b.failure.verdict, a.failure.verdict) ||
    urgency(b) - urgency(a) ||
    Number(hasGuardedValue(a)) - Number(hasGuardedValue(b)) ||
    costOf(deciding(a.failure)) - costOf(deciding(b.failure))
  );
}

/** The failures that are worth a finding, in the order to look at them. */
function worthExplaining({ failed, standard }: RunRecord): FailedCase[] {
  const judged = failed.filter(({ failure }) => failure.verdict !== "unchecked");
  // Once an answer is skipped, the answers behind it are taken for other requests', and all look wrong.
  const skipped = judged.filter(({ failure }) => failure.trouble === "skipped");
  if (skipped.length > 0) return skipped;
  const sorted = judged.toSorted(inOrderOfInterest);
  // Beside something worse, rounding is of no interest, and nor is it that the port has its own generator.
  return sorted.filter(({ failure: { verdict } }) => {
    const isMinor = verdict === "close" || (verdict === "equivalent" && !standard.profile.hasGoGenerator);
    return !isMinor || verdict === sorted[0].failure.verdict;
  });
}

/** An even spread of at most `most` items, in their order. */
function spread<T>(items: readonly T[], most: number): T[] {
  const step = Math.max(items.length / most, 1);
  return Array.from({ length: Math.min(items.length, most) }, (_, i) => items[Math.floor(i * step)]);
}

/** Puts each failure down to a known bug where one stands for it, and gives the others with their leads. */
async function group(
  failures: readonly FailedCase[],
  bugs: readonly Bug[],
  theory: Theory,
  retester: Retester,
): Promise<Open[]> {
  const all = await Promise.all(
    failures.map(async (failed): Promise<Open[]> => {
      const spoiler = bugs.find(({ spoils }) => spoils?.(deciding(failed.failure)));
      const leads = spoiler ? [] : await leadsIn(failed, theory, retester);
      // With no leads left, the causes named so far account for it, and the latest was the last one needed.
      if (leads.length === 0) blame((spoiler ?? bugs.findLast(({ places }) => places.length === 0))?.finding, failed);
      return leads.length > 0 ? [{ failed, leads }] : [];
    }),
  );
  const owner = (lead: Lead): Finding | undefined => bugs.find(({ places }) => places.includes(placeOf(lead)))?.finding;
  // Until some bug has a place, only the first lead needs one.
  const needsPlaces = bugs.some(({ places }) => places.length > 0);
  const toPlace = new Set(needsPlaces ? spread(all.flat(), MOST_PLACED) : all.flat().slice(0, 1));
  const placed = await Promise.all(
    all.flat().map(async (open): Promise<Open> => {
      const leads = toPlace.has(open)
        ? await Promise.all(open.leads.map((lead) => locate(lead, retester)))
        : open.leads;
      for (const lead of leads) blame(owner(lead), open.failed);
      return { ...open, leads: leads.filter((lead) => !owner(lead)) };
    }),
  );
  return placed.filter(({ leads }) => leads.length > 0);
}

/** Some other wrong answers of the same function, to short requests. */
function rivalsOf(first: Lead, open: readonly Open[]): { failed: FailedCase; lead: Lead }[] {
  const all = open.flatMap(({ failed, leads }) => leads.map((lead) => ({ failed, lead }))).slice(1);
  const isAlike = ({ request, failure }: Lead): boolean =>
    request.name === first.request.name && failure.verdict === "wrong" && sizeOf(request) <= LARGEST_RIVAL;
  return spread(
    all.filter(({ lead }) => isAlike(lead)),
    MOST_RIVALS,
  );
}

async function findBugs(failures: readonly FailedCase[], record: RunRecord, retester: Retester): Promise<Finding[]> {
  const bugs: Bug[] = [];
  // A port that never left its draws in the checks need not be probed for that again, at several requests a time.
  const noDepartures =
    !record.failed.some(({ failure }) => failure.departure) && record.standard.profile.source !== "replay";
  let theory: Theory = { standard: { ...record.standard, noDepartures }, suspects: [] };
  let open = await group(failures, bugs, theory, retester);
  for (let tried = 0; open.length > 0 && tried < MOST_LEADS; tried++) {
    const [{ failed, leads }] = open;
    record.settings.onProgress(`explaining a failure of ${failed.check}`);
    const lead = await locate(leads[0], retester);
    const taken = bugs.flatMap(({ places }) => places);
    const result = taken.includes(placeOf(lead))
      ? { bugs: [], theory, place: placeOf(lead) }
      : await investigate(lead, { failed, theory, retester, taken, others: rivalsOf(lead, open) });
    bugs.push(...result.bugs);
    theory = result.theory;
    blame(bugs.find(({ places }) => places.includes(result.place))?.finding, failed);
    // A failure that had one cause may have another, so it stays. One that led to nothing new is done with.
    const remaining = open.slice(result.bugs.length > 0 ? 0 : 1).map((one) => one.failed);
    open = await group(remaining, bugs, theory, retester);
  }
  return bugs.map(({ finding }) => finding);
}

/** A cause gets one finding. Of the findings that are milder than the first, only those with a cause are kept. */
function tidy(findings: readonly Finding[]): Finding[] {
  const sorted = findings.toSorted(
    (a, b) => compareVerdicts(b.verdict, a.verdict) || Number(!a.cause) - Number(!b.cause),
  );
  return sorted.filter((finding) => {
    const first = sorted.find(({ cause }) => cause !== null && cause === finding.cause) ?? finding;
    first.checks = [...new Set([...first.checks, ...finding.checks])];
    const isAside = finding.verdict === "equivalent" && !finding.cause && sorted[0].verdict === "wrong";
    return first === finding && !isAside;
  });
}

/** One finding for each place, just as it was found. */
function asFound(failures: readonly FailedCase[], error: unknown): Finding[] {
  const note = `This could not be shrunk or named, because of an error in holcheck: ${excerpt(String(error))}`;
  const firsts = failures.filter((one, i) => failures.findIndex((other) => placeOf(other) === placeOf(one)) === i);
  return firsts.map(({ check, failure }) => toFinding(check, failure, undefined, [note]));
}

export async function explainFailures(port: Port, record: RunRecord): Promise<Finding[]> {
  const repeated = record.failed.flatMap((failed) => repeatedFinding(failed) ?? []);
  const failures = worthExplaining(record).filter((failed) => !repeatedFinding(failed));
  const unchecked = await explainUnchecked(port, record);
  const retester = new Retester(port, record);
  // Not even a fault in the explanation may cost the user the verdict.
  const found = await findBugs(failures, record, retester).catch((error) => asFound(failures, error));
  await retester.session.abandon();
  return tidy([...repeated, ...found, ...unchecked]);
}

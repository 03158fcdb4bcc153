// From one lead to its findings: shrink, diagnose, confirm, and then measure what the port does.
import { formatRequest, type Request } from "../../port/request.ts";
import type { Cause, ExperimentCause } from "../causes/cause.ts";
import { EXPERIMENTS } from "../causes/experiments.ts";
import { GUARDS } from "../causes/guards.ts";
import type { FailedCase } from "../checks/failure-log.ts";
import { deciding, type Failure, unlessTrouble } from "../judge/failure.ts";
import type { Finding } from "../report.ts";
import { type Confirmation, confirm } from "./confirm.ts";
import { describe } from "./describe.ts";
import { type Diagnosis, diagnose } from "./diagnose.ts";
import { toFinding } from "./finding.ts";
import { askerFor, failsAlike, type Lead, locate, passes, placeOf } from "./lead.ts";
import { findBoundary } from "./nearest.ts";
import type { Retester } from "./retester.ts";
import { Search } from "./search.ts";
import { shrink } from "./shrink.ts";
import { compareWith, type Test, type Theory, unexplained, withSuspects } from "./theory.ts";

/** A finding, and the failures that it stands for. */
export interface Bug {
  readonly finding: Finding;
  /** Empty where its cause is built into the theory, which then accounts for its failures. */
  readonly places: readonly string[];
  /** For a fault of state: the requests whose answers can no longer be trusted. */
  readonly spoils?: (request: Request) => boolean;
}

interface Inquiry {
  readonly failed: FailedCase;
  readonly theory: Theory;
  readonly retester: Retester;
  /** The places of the bugs that are known already. */
  readonly taken: readonly string[];
  /** Some other failures that are still open. */
  readonly others: readonly { failed: FailedCase; lead: Lead }[];
}

/** The search for the nearest passing request gets this many starts. */
const STARTS_FOR_NEAREST = 8;

const PLAIN_RUN = { seed: 1, lossRate: 0, rttMs: 2, rtoFactor: 2, intervalMs: 1, streams: 1 };
/** The least that shows a kept generator, kept streams, or a kept sum. */
const PLAINEST = {
  runs: [
    { ...PLAIN_RUN, jitterMs: 1, count: 1 },
    { ...PLAIN_RUN, jitterMs: 0, count: 2 },
  ],
  samples: [{ samples: [1, 2], p: 50 }],
};

const NOTES = {
  cutShort: "The port is slow to answer or to start, so shrinking was cut short.",
  untried: "The port could not be started again to confirm this.",
  once: "It did not happen again on a fresh process, even after the same earlier requests.",
};

/** Gives the lead for another request, where that shows the same bug as `lead`. */
function retestFor(lead: Lead, { retester, taken }: Inquiry): (request: Request) => Promise<Lead | undefined> {
  return async (request) => {
    if (GUARDS.some(({ covers }) => covers(request) && !covers(lead.request))) return undefined;
    const failure = await lead.test(askerFor(lead, retester), request);
    if (!failsAlike(lead.failure, failure)) return undefined;
    const next = { ...lead, request, failure };
    // A bug with no name cannot be allowed for, so the search must be kept from sliding into it.
    return taken.length > 0 && taken.includes(placeOf(await locate(next, retester))) ? undefined : next;
  };
}

async function shrinkLead(lead: Lead, inquiry: Inquiry): Promise<{ small: Lead; notes: string[] }> {
  const { verdict, stage, trouble } = lead.failure;
  // Each try at a hang would cost the whole wait.
  if (lead.kind === "fixed" || trouble === "hang" || trouble === "skipped") return { small: lead, notes: [] };
  // Where each try costs a start, a port that is right but for its rounding or its draws is not worth any.
  if (verdict !== "wrong" && inquiry.retester.session.port.isBatch) return { small: lead, notes: [] };
  // State builds up in a process that is being searched, so the plainest requests get a fresh one each.
  const { retester } = inquiry;
  for (const change of stage === "state" ? PLAINEST["samples" in lead.request ? "samples" : "runs"] : []) {
    const request = { ...lead.request, ...change };
    const failure = await retester.afresh([], () => lead.test(retester.ask, request));
    if (failure?.stage === "state") return { small: { ...lead, request, failure }, notes: [] };
  }
  const search = new Search(retester, trouble === "crash");
  const small = await shrink(lead, search, retestFor(lead, inquiry));
  return {
    small: small === lead ? lead : await locate(small, inquiry.retester),
    notes: search.isCutShort ? [NOTES.cutShort] : [],
  };
}

async function experimentOn(failure: Failure, retester: Retester): Promise<ExperimentCause | undefined> {
  if (failure.trouble || failure.cause || (failure.stage === "state" && "samples" in deciding(failure)))
    return undefined;
  for (const experiment of EXPERIMENTS) {
    const isRelevant = experiment.verdict === failure.verdict && experiment.stages.includes(failure.stage);
    if (isRelevant && (await unlessTrouble(experiment.proves(retester, failure)))) return experiment;
  }
  return undefined;
}

/**
 * Adds what can be measured of a confirmed bug: the nearest request that passes, and for one with no name, what it
 * does.
 */
async function measure(start: Lead, cause: Cause | undefined, notes: string[], inquiry: Inquiry): Promise<Finding> {
  const { failed, theory, retester } = inquiry;
  const { verdict, stage, trouble } = start.failure;
  const isMeasurable = verdict === "wrong" && stage !== "state" && trouble !== "hang" && trouble !== "skipped";
  const search = new Search(retester, trouble === "crash", STARTS_FOR_NEAREST);
  const boundary =
    isMeasurable && start.kind === "answer"
      ? await findBoundary(start, retester.recall, theory.standard, search, retestFor(start, inquiry))
      : undefined;
  const { failure } = boundary && boundary.lead !== start ? await locate(boundary.lead, retester) : start;
  const isUnnamed = isMeasurable && !cause && !failure.cause && !trouble;
  const measured = isUnnamed ? await describe(retester.recall, failure, theory.standard) : [];
  const finding = toFinding(failed.check, failure, cause, [
    ...measured,
    ...(boundary ? [boundary.sentence] : []),
    ...new Set([...notes, ...(search.isCutShort ? [NOTES.cutShort] : [])]),
  ]);
  return { ...finding, nearest: boundary ? formatRequest(boundary.nearest) : null };
}

/** Fails where the theory without one suspect finds a request wrong, and the whole theory does not. */
function showing(theory: Theory, without: Theory, like: Failure): Test {
  const strict = { ...theory.standard, noDepartures: true };
  const whole = withSuspects({ ...theory, standard: strict });
  const test =
    like.verdict === "wrong" ? unexplained({ ...without, standard: strict }) : compareWith.bind(null, without.standard);
  return async (ask, request) => {
    const [failure, rest] = await Promise.all([test(ask, request), compareWith(whole, ask, request)]);
    return failure?.trouble || passes(rest) || rest?.cause ? failure : undefined;
  };
}

/**
 * A finding for each cause of a diagnosis, with a witness of its own. Nothing where a fresh process does not bear one
 * out.
 * `notes` are those from shrinking the lead, and are missing where it has not been shrunk.
 */
async function named(
  diagnosis: Diagnosis,
  small: Lead,
  notes: string[] | undefined,
  inquiry: Inquiry,
): Promise<Bug[] | undefined> {
  const { retester, failed } = inquiry;
  const isWrong = small.failure.verdict === "wrong";
  const bugs: Bug[] = [];
  for (const { suspect, shownBy } of diagnosis.found) {
    const others = diagnosis.theory.suspects.filter((other) => other !== suspect);
    const without = { standard: isWrong ? diagnosis.theory.standard : inquiry.theory.standard, suspects: others };
    const test = showing(diagnosis.theory, without, small.failure);
    const requests = [deciding(small.failure), ...shownBy];
    const failures = await Promise.all(requests.map((request) => test(retester.recall, request)));
    const first = failures.findIndex((failure) => failsAlike(small.failure, failure));
    if (first < 0) return undefined;
    const own = { ...inquiry, theory: without, taken: [] };
    const found = await locate(
      { request: requests[first], failure: failures[first] as Failure, test, kind: "answer" },
      retester,
    );
    // The lead serves as it is where it shows just this cause, and no departure from the draws stood in its way.
    const isShrunk =
      first === 0 && small.kind === "answer" && diagnosis.found.length === 1 && without.standard.noDepartures;
    const shrunk = isShrunk && notes ? { small: found, notes } : await shrinkLead(found, own);
    const { status, lead } = await confirm(shrunk.small, found, failed.history, retester);
    if (status !== "confirmed" && status !== "untried") return undefined;
    const finding = await measure(
      lead,
      suspect.cause,
      [...shrunk.notes, ...(status === "untried" ? [NOTES.untried] : [])],
      own,
    );
    bugs.push({ finding, places: isWrong ? [] : [placeOf(small)] });
  }
  return bugs;
}

async function unnamed({ status, lead }: Confirmation, found: Lead, notes: string[], inquiry: Inquiry): Promise<Bug> {
  const { failed, retester } = inquiry;
  const { failure, guard } = lead;
  // A lead with several guarded values may have been placed at one that shrinking then cleared.
  const places = [placeOf(lead), ...(found.guard && guard ? [] : [placeOf(found)])];
  if (status === "once") {
    // Only a failure that earlier requests bring about again is put down to state.
    const stage = failure.stage === "state" ? "answer" : failure.stage;
    return { finding: toFinding(failed.check, { ...failure, stage }, undefined, [NOTES.once]), places };
  }
  const experiment = guard ? undefined : await experimentOn(failure, retester);
  const finding = await measure(
    lead,
    guard ?? experiment,
    [...notes, ...(status === "untried" ? [NOTES.untried] : [])],
    inquiry,
  );
  const isOfSamples = "samples" in deciding(failure);
  // A port that wears out fails on runs and on samples alike.
  const spoils = (request: Request): boolean => failure.trouble !== undefined || "samples" in request === isOfSamples;
  const stages = experiment?.stages.map((stage) => placeOf({ failure: { ...failure, stage } })) ?? [];
  return { finding, places: [...places, ...stages], spoils: failure.stage === "state" ? spoils : undefined };
}

/** The findings for the causes that a shrunk lead, or else some other lead, can be put down to. */
async function nameCauses(
  small: Lead,
  notes: string[],
  inquiry: Inquiry,
): Promise<{ bugs: Bug[]; theory: Theory } | undefined> {
  const { theory, retester, others } = inquiry;
  const isWrong = small.failure.verdict === "wrong";
  const own = await diagnose(retester, theory, small.failure);
  if (own) {
    const bugs = await named(own, small, notes, inquiry);
    return bugs && { bugs, theory: isWrong ? own.theory : theory };
  }
  // A rare bug with no name must not take the place of a common one that has a name. So other leads get their turn.
  const rivals = isWrong && !small.failure.trouble ? others : [];
  const diagnoses = await Promise.all(rivals.map(({ lead }) => diagnose(retester, theory, lead.failure)));
  const diagnosis = diagnoses.find((one) => one !== undefined);
  if (!diagnosis) return undefined;
  const { lead, failed } = rivals[diagnoses.indexOf(diagnosis)];
  const bugs = await named(diagnosis, lead, undefined, { ...inquiry, failed });
  return bugs && { bugs, theory: diagnosis.theory };
}

/** Gives no bug where the lead turns out to be a known one. */
export async function investigate(
  found: Lead,
  inquiry: Inquiry,
): Promise<{ bugs: Bug[]; theory: Theory; place: string }> {
  const { failed, theory, retester, taken } = inquiry;
  const { small, notes } = await shrinkLead(found, inquiry);
  const place = placeOf(small);
  const withCauses = small.guard ? undefined : await nameCauses(small, notes, inquiry);
  if (withCauses) return { ...withCauses, place };
  if (taken.includes(place)) return { bugs: [], theory, place };
  const confirmation = await confirm(small, found, failed.history, retester);
  return { bugs: [await unnamed(confirmation, found, notes, inquiry)], theory, place };
}

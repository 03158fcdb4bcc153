// A modified simulator may refuse whole ranges of runs, such as all with more than 25% loss. A recording of just those
// refusals would hardly test it. So for each refused run, this finds a similar run that the program does answer.
import type { Depth } from "../check/report.ts";
import { formatValue } from "../port/named.ts";
import { furtherOf, type Request, type SimulateRequest } from "../port/request.ts";
import type { Asked, Recorder } from "./recorder.ts";
import { hasUsualTimes } from "./runs.ts";

/** The fields that are tried one at a time, the likeliest reason for a refusal first. */
const SWAPPED_FIELDS = ["lossRate", "streams", "jitterMs", "rtoFactor", "intervalMs", "rttMs", "seed"] as const;

/** Whether a run has moderate loss, and times small enough to pass `hasUsualTimes` even in the longest run. */
function canBeTemplate(run: Request): run is SimulateRequest {
  if (run.name !== "simulate") return false;
  return run.lossRate >= 0.01 && run.lossRate <= 0.5 && run.count >= 10 && run.intervalMs <= 50 && run.rttMs <= 600;
}

/**
 * Yields runs that are less and less like `run`. `template` is a run that the program has answered. First one field at
 * a time is taken from it, and then all but the count. That repeats with half the messages, and so on.
 */
function* alternativesTo(run: SimulateRequest, template: SimulateRequest, depth: Depth): Generator<SimulateRequest> {
  const differing = SWAPPED_FIELDS.filter((field) => run[field] !== template[field]);
  const changes = [{}, ...differing.map((field) => ({ [field]: template[field] })), template];
  for (let count = run.count; count > 0; count >>= 1) {
    for (const change of changes.slice(count === run.count ? 1 : 0)) {
      const alternative = { ...run, ...change, count };
      if (hasUsualTimes(alternative, depth)) yield alternative;
    }
  }
}

/** `runs` are the runs that have been asked so far. Returns at most one answered run for each that was refused. */
export async function recordSubstitutes(recorder: Recorder, runs: readonly Asked[], depth: Depth): Promise<Asked[]> {
  const templates = runs.flatMap(({ request, error }) => (!error && canBeTemplate(request) ? [request] : []));
  const valuesIn = (request: Request): string => formatValue(furtherOf(request));
  const templateValues = templates.map(valuesIn);
  const refused = templates.length > 0 ? runs.filter(({ error }) => error?.errorKind === "error") : [];
  let searches = refused.map(({ check, request }) => {
    const run = request as SimulateRequest;
    const values = valuesIn(run);
    const withSameValues = templates.filter((_, i) => templateValues[i] === values);
    const pool = withSameValues.length > 0 ? withSameValues : templates;
    // Choose by the seed, so that two runs which differ in one field get the same template and stay a pair.
    return { check, alternatives: alternativesTo(run, pool[Math.abs(Number(run.seed)) % pool.length], depth) };
  });

  const found: Asked[] = [];
  while (searches.length > 0) {
    const next = searches.map((search) => ({ ...search, request: search.alternatives.next().value }));
    const questions = next.filter(({ request }) => request !== undefined);
    const replies = await recorder.askEach(questions);
    for (const asked of replies) if (asked && !asked.error) found.push(asked);
    searches = questions.filter((_, i) => !replies[i] || replies[i].error);
  }
  return found;
}

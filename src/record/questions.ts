// Lists the requests that `record` sends first: those from the checks against the book that suit any simulator, and
// those of runs.ts and lists.ts. Each run gets a random value for each extra config field.
import { seededRng } from "../check/checks/cases/rng.ts";
import { Observations } from "../check/checks/observations.ts";
import type { Plan } from "../check/checks/plan.ts";
import { CHECKS } from "../check/checks/table.ts";
import { profileOfGo } from "../check/judge/identify.ts";
import { THRESHOLD_ROUNDING } from "../check/judge/threshold.ts";
import { DEPTHS } from "../check/plan/depth.ts";
import { whyExcludedAtDepth } from "../check/plan/exclusions.ts";
import type { FieldValues, ToRecord } from "../check/plan/recording.ts";
import type { Depth } from "../check/report.ts";
import { firstDraws } from "../model/go-random.ts";
import type { ByName } from "../port/named.ts";
import { formatRequest, type Request, type SimulateRequest } from "../port/request.ts";
import { runsAtFieldValues } from "./field-runs.ts";
import { longLists, shortLists } from "./lists.ts";
import { everydayRuns, hasUsualTimes, longRuns, roundNumberRuns, TIME_LIMITS } from "./runs.ts";

/** The longest request from the book's checks to record, in characters. Longer ones would make up most of the file. */
const MAX_LINE_LENGTH = 2500;

/** If the first draw is within rounding of the loss rate without being equal to it, a port may decide either way. */
function hasTwoRightAnswers({ seed, lossRate }: SimulateRequest): boolean {
  const gap = Math.abs(firstDraws(seed, 1)[0] - lossRate);
  return gap > 0 && gap <= THRESHOLD_ROUNDING;
}

function isRecordable(request: Request, depth: Depth): boolean {
  if (request.name === "simulate") return !hasTwoRightAnswers(request) && hasUsualTimes(request, depth);
  // Each sample takes two characters or more, so a long list is ruled out without formatting it.
  if (!("samples" in request) || request.samples.length > MAX_LINE_LENGTH / 2) return false;
  const hasUsualSamples = request.samples.every((sample) => Math.abs(sample) <= TIME_LIMITS[depth].end);
  return hasUsualSamples && formatRequest(request).length <= MAX_LINE_LENGTH;
}

/**
 * Lists the requests to record. `everyday.runs` is the number of random realistic runs (`everydayRuns`).
 * `everyday.seed` seeds those runs, and the choice of values for the extra fields.
 */
export async function listQuestions(
  { settings, selection }: Plan,
  fields: FieldValues,
  everyday: { seed: number; runs: number },
): Promise<ToRecord[]> {
  const { depth } = settings;
  const profile = await profileOfGo(depth, settings.seed);
  const context = { settings, selection, profile, seen: new Observations(), canReset: false };
  const rng = seededRng(everyday.seed);
  // Pick each field's value at random. A thousand runs then cover most value combinations of any three fields.
  const drawValues = (): ByName =>
    Object.fromEntries(Object.entries(fields).map(([name, all]) => [name, all[rng.integer(0, all.length - 1)]]));
  const wrap = (requests: readonly Request[]) => requests.map((request) => ({ request }));
  const addedToCheck: Record<string, Omit<ToRecord, "check">[]> = {
    "compare/runs": wrap([
      ...roundNumberRuns(),
      ...runsAtFieldValues(fields, depth),
      ...everydayRuns(everyday.runs, depth, rng),
    ]),
    "compare/counts": wrap(longRuns(fields)),
    "compare/samples": wrap(shortLists()),
    "compare/sample-counts": [...longLists(DEPTHS[depth].largestSize)],
  };

  const questions: ToRecord[] = [];
  for (const { id: check, cases, pairs } of CHECKS.filter(({ id, compares }) => selection.has(id) && compares)) {
    // The runs of one group get the same values, so that a pair of runs still differs in a single field.
    const add = (...group: Omit<ToRecord, "check">[]): void => {
      const drawn = group[0].request.name === "simulate" ? drawValues() : {};
      for (const { request, samplesFrom } of group) {
        if (whyExcludedAtDepth(request, selection.get(check) ?? [], settings)) continue;
        const further = request.name === "simulate" && { further: { ...drawn, ...request.further } };
        questions.push({ check, samplesFrom, request: { ...request, ...further } });
      }
    };
    for (const question of addedToCheck[check] ?? []) add(question);
    if (pairs) for (const pair of pairs(context)) add(...wrap(pair));
    else for (const { request } of cases(context)) if (isRecordable(request, depth)) add({ request });
  }
  return questions;
}

// The requests to record: those of the book's comparisons that suit any simulator, and some that are made for a
// recording. Each run gets values for the further fields.
import { seededRng } from "../check/checks/cases/rng.ts";
import { Observations } from "../check/checks/observations.ts";
import type { Plan } from "../check/checks/plan.ts";
import { CHECKS } from "../check/checks/table.ts";
import { profileOfGo } from "../check/judge/identify.ts";
import { THRESHOLD_ROUNDING } from "../check/judge/threshold.ts";
import { DEPTHS } from "../check/plan/depth.ts";
import { whyLeftOut } from "../check/plan/exclusions.ts";
import type { FieldValues, Question } from "../check/plan/recording.ts";
import type { Depth } from "../check/report.ts";
import { maxOrZero } from "../laws/tolerance.ts";
import { rtoOf } from "../model/config.ts";
import { firstDraws } from "../model/go-random.ts";
import { simulate } from "../model/simulate.ts";
import type { Named } from "../port/named.ts";
import { formatRequest, type Request, type SamplesRequest, type SimulateRequest } from "../port/request.ts";
import { longLists, shortLists } from "./lists.ts";
import { everydayRuns, LONG_RUNS, roundRuns, runsForEachValue } from "./runs.ts";

/**
 * In milliseconds. The book's checks go far beyond these. There a team's Go may step through ticks for ever, or
 * overflow an int32, and a right port would then be blamed for not overflowing.
 */
const USUAL_TIMES = { least: 0.01, most: 60_000, end: 1e7 };
const TIMES: Record<Depth, typeof USUAL_TIMES> = {
  quick: USUAL_TIMES,
  normal: USUAL_TIMES,
  deep: { least: 0.01, most: 3_600_000, end: 1e9 },
};
/** The characters of a request that is stored as text. Longer ones would make up most of the file. */
const LONGEST_LINE = 2500;

function hasUsualTimes(request: SimulateRequest | SamplesRequest, depth: Depth): boolean {
  const { least, most, end } = TIMES[depth];
  if (request.name !== "simulate") return request.samples.every((sample) => Math.abs(sample) <= end);
  const { rttMs, jitterMs, intervalMs, count, streams } = request;
  const times = [rttMs, jitterMs, intervalMs, rtoOf(request)].map(Math.abs);
  return (
    times.every((time) => time === 0 || (time >= least && time <= most)) &&
    count * intervalMs + maxOrZero(simulate(request, streams)) <= end
  );
}

/** Where the first draw is within rounding of the loss rate without being equal to it, either outcome is right. */
function hasTwoRightAnswers({ seed, lossRate }: SimulateRequest): boolean {
  const gap = Math.abs(firstDraws(seed, 1)[0] - lossRate);
  return gap > 0 && gap <= THRESHOLD_ROUNDING;
}

function isRecordable(request: Request, depth: Depth): boolean {
  if (request.name !== "simulate" && !("samples" in request)) return false;
  // Each sample takes two characters or more, so a long list need not be formatted to be ruled out.
  const isLong = "samples" in request && request.samples.length > LONGEST_LINE / 2;
  if (isLong || formatRequest(request).length > LONGEST_LINE) return false;
  if (request.name === "simulate" && hasTwoRightAnswers(request)) return false;
  return hasUsualTimes(request, depth);
}

/** Each call draws each field's value by itself. A thousand runs then try most sets of three values many times. */
function valueDrawer(fields: FieldValues): () => Named {
  const { integer } = seededRng(1);
  return () =>
    Object.fromEntries(Object.entries(fields).map(([name, values]) => [name, values[integer(0, values.length - 1)]]));
}

/** The questions that only a recording has, by the check that they join. */
function ownQuestions(depth: Depth, fields: FieldValues): Record<string, Omit<Question, "check">[]> {
  const plain = (requests: readonly Request[]) => requests.map((request) => ({ request }));
  return {
    "compare/runs": plain([...roundRuns(), ...everydayRuns(depth)]),
    "compare/counts": plain([...LONG_RUNS, ...runsForEachValue(fields, depth)]),
    "compare/samples": plain(shortLists()),
    "compare/sample-counts": [...longLists(DEPTHS[depth].largestSize)],
  };
}

export async function questionsFor({ settings, selection }: Plan, fields: FieldValues): Promise<Question[]> {
  const { depth, seed } = settings;
  const profile = await profileOfGo(depth, seed);
  const context = { settings, selection, profile, seen: new Observations(), restarts: false };
  const own = ownQuestions(depth, fields);
  const drawValues = valueDrawer(fields);
  const questions: Question[] = [];
  for (const { id: check, cases, pairs } of CHECKS.filter(({ id, compares }) => selection.has(id) && compares)) {
    // The runs of one group get the same values, so that a pair still differs in a single field.
    const add = (...group: Omit<Question, "check">[]): void => {
      const further = drawValues();
      for (const { request, samplesFrom } of group) {
        if (whyLeftOut(request, selection.get(check) ?? [], settings)) continue;
        questions.push({
          check,
          samplesFrom,
          request: request.name === "simulate" ? { further, ...request } : request,
        });
      }
    };
    for (const question of own[check] ?? []) add(question);
    if (pairs) for (const pair of pairs(context)) add(...pair.map((request) => ({ request })));
    else for (const { request } of cases(context)) if (isRecordable(request, depth)) add({ request });
  }
  return questions;
}

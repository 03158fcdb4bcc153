// Every check, in running order. The checks for leftover state come first, since a port that keeps state between calls
// spoils all later answers. The checks of guards come late, since ports often crash on them. A guard is the reference's
// handling of an out-of-range value, such as treating 0 streams as 1.
//
// A law is a property of any correct port (see src/laws). A fixture is a request with Go's recorded answer.
import { anySeed, EDGE_SEEDS, runs, samplings } from "../../laws/arbitraries.ts";
import { getLaw, type LawId, RUN_LAWS, SAMPLE_LAWS } from "../../laws/index.ts";
import { FUNCTION_NAMES, type FunctionName } from "../../model/functions.ts";
import type { Request } from "../../port/request.ts";
import type { Case } from "../judge/case.ts";
import { type DrawProfile, knowsDraws } from "../judge/profile.ts";
import { isWithinDepth } from "../plan/depth.ts";
import type { Settings } from "../plan/options.ts";
import { PROTOCOL_CHECK_ID } from "../plan/selection.ts";
import * as chance from "./cases/chance.ts";
import { fixtureRequests } from "./cases/fixtures.ts";
import { asRequest, generateInputs } from "./cases/generated.ts";
import { largeSamples, longestRuns } from "./cases/large.ts";
import { bulkRuns, combinedRuns, guardedRuns } from "./cases/run-classes.ts";
import * as runEdges from "./cases/run-edges.ts";
import { runPairs } from "./cases/run-edges.ts";
import { combinedSamples } from "./cases/sample-classes.ts";
import * as sampleEdges from "./cases/sample-edges.ts";
import type { CaseContext, Check } from "./check.ts";

/** The `functions` of a check that tests only `simulate`. */
const SIM: FunctionName[] = ["simulate"];
const STATISTICS: FunctionName[] = ["percentile", "mean", "summarize"];

export const GO_DRAWS_SKIP_REASON = "the port matches Go's draws, which says more";

const unlessGoDraws: Check["skip"] = ({ profile }) => profile.source !== "go" && "the port does not use Go's draws";
const unlessRandom: Check["skip"] = ({ profile }) => !profile.offersRandom && "the port does not answer `random`";
const unlessGoDrawsAndRandom: Check["skip"] = (context) => unlessGoDraws(context) || unlessRandom(context);
const unlessDrawsKnown: Check["skip"] = ({ profile }) => !knowsDraws(profile) && "the port's draws are not known";
const ifDrawsDependOnTimes: Check["skip"] = ({ profile }) =>
  profile.source === "unknown" && "the port's draws depend on the times";

/**
 * Skips the statistical tests if they could add nothing: the port matched Go's draws on every run, and all the main
 * checks of `simulate` were selected. Returns false otherwise.
 */
function skipIfGoDraws({ profile, selection, seen }: CaseContext): string | false {
  const hasDepartures = seen.departingSeeds.size + seen.departingSettings.size > 0;
  const mainChecks = CHECKS.filter(({ functions, phase }) => functions.includes("simulate") && !phase);
  const areAllSelected = mainChecks.every(({ id }) => selection.get(id)?.includes("simulate"));
  return profile.source === "go" && !hasDepartures && areAllSelected && GO_DRAWS_SKIP_REASON;
}

/**
 * These laws compare two runs that differ in their times or their count, and assume that both get the same draws. So
 * they are skipped for a port whose draws may depend on those.
 */
const LAW_SKIPS: Partial<Record<LawId, Check["skip"]>> = {
  scaling: ifDrawsDependOnTimes,
  "slower-link": ifDrawsDependOnTimes,
  prefix: ({ profile }) => !knowsDraws(profile) && "the port's draws may depend on the count",
};

function lawCheck(name: LawId): Check {
  const { title, calls, inputs, applies } = getLaw(name);
  const id = `law/${name}`;
  return {
    id,
    title,
    functions: calls,
    needsAll: true,
    skip: LAW_SKIPS[name],
    *cases({ settings, profile, selection }) {
      // If the port's answers are compared bit for bit anyway, a law adds little. It then gets a fifth of the cases,
      // unless --runs is given.
      const isCompared =
        selection.has(comparisonCheckFor(calls[0])) && (calls[0] !== "simulate" || profile.source === "go");
      const runs = isCompared && !settings.isRunsExplicit ? settings.runs / 5 : settings.runs;
      for (const input of generateInputs(inputs, { ...settings, runs }, id, applies)) {
        yield { kind: "law", law: name, request: asRequest(input, calls) };
      }
    },
  };
}

/** Builds a check that compares the port's answer to each of `requests` with the reference's answer. */
function comparison(
  id: string,
  title: string,
  functions: readonly FunctionName[],
  requests: (settings: Settings, profile: DrawProfile) => Iterable<Request>,
  skip?: Check["skip"],
): Check {
  function* cases({ settings, profile }: CaseContext): Generator<Case> {
    for (const request of requests(settings, profile)) yield { kind: "compare", request };
  }
  return { id, title, functions, compares: true, skip, cases };
}

function fixtureCheck(name: string, title: string, functions: readonly FunctionName[], skip?: Check["skip"]): Check {
  return comparison(`fixtures/${name}`, title, functions, () => fixtureRequests(name), skip);
}

/**
 * Builds a statistical test of the port's randomness. Its id starts with `statistics/`, but elsewhere in the code
 * "statistic" means a percentile, a mean or a summary.
 */
function statsCheck(name: string, title: string, cases: Check["cases"], skip: Check["skip"] = skipIfGoDraws): Check {
  return { id: `statistics/${name}`, title, functions: SIM, phase: "statistical", testsDraws: true, skip, cases };
}

function* variedRuns(settings: Settings): Generator<Request> {
  yield* combinedRuns(settings);
  for (const run of generateInputs(runs, settings, "runs")) yield asRequest(run, SIM);
}

function* sizedSamples(settings: Settings): Generator<Request> {
  yield* sampleEdges.sizeEdgeRequests(settings);
  yield* largeSamples(settings);
}

const LAW_IDS = Object.keys({ ...RUN_LAWS, ...SAMPLE_LAWS }) as LawId[];
const STATE_LAWS = LAW_IDS.filter((name) => getLaw(name).testsState);

/**
 * The protocol check has no cases of its own. It fails if the port does not start, breaks the protocol, or fails on the
 * first requests, which find out what generator it uses.
 */
const PROTOCOL_CHECK: Check = {
  id: PROTOCOL_CHECK_ID,
  title: "The port starts, and answers each request once and in full",
  functions: FUNCTION_NAMES,
  cases: () => [],
};

export const CHECKS: readonly Check[] = [
  PROTOCOL_CHECK,
  ...STATE_LAWS.map(lawCheck),
  {
    ...comparison("state/runs", "Runs that differ in one field", SIM, (settings) => runPairs(settings).flat()),
    pairs: ({ settings }) => runPairs(settings),
  },
  comparison("state/samples", "Samples that differ in one place", STATISTICS, sampleEdges.samplePairs),

  { ...fixtureCheck("generator", "Go's draws", SIM, unlessGoDrawsAndRandom), needsRandom: true },
  fixtureCheck("book", "The book's runs and their statistics", FUNCTION_NAMES),
  ...LAW_IDS.filter((name) => !STATE_LAWS.includes(name) && name !== "guards").map(lawCheck),
  fixtureCheck("counterexamples", "Counterexamples to the usual wordings of the laws", FUNCTION_NAMES),
  fixtureCheck("ties", "A draw equal to the loss rate", SIM, unlessGoDraws),

  comparison("compare/runs", "Combinations of loss, jitter, times and streams, and generated runs", SIM, variedRuns),
  comparison("compare/times", "Times that are tiny, huge, whole and fractional", SIM, runEdges.timeEdgeRuns),
  comparison("compare/loss", "Loss from 0 to nearly 1", SIM, runEdges.lossEdgeRuns),
  comparison("compare/ties", "Loss rates at a draw, and on both sides of it", SIM, runEdges.tieRuns, unlessDrawsKnown),
  comparison("compare/ranks", "Both sides of each rank", ["percentile"], sampleEdges.rankEdgeRequests),
  comparison(
    "compare/samples",
    "Combinations of size, order, sign and p, and generated samples",
    STATISTICS,
    function* (settings) {
      for (const { samples, p } of generateInputs(samplings, settings, "samples"))
        yield* sampleEdges.requestsForSamples(samples, p);
      yield* sampleEdges.magnitudeRequests(settings.seed);
      yield* combinedSamples(settings);
    },
  ),
  comparison("compare/counts", "Message counts around integer widths and buffer sizes", SIM, function* (settings) {
    yield* runEdges.countEdgeRuns(settings);
    yield* bulkRuns(settings);
    yield* longestRuns(settings);
  }),
  comparison("compare/streams", "Stream counts around integer widths", SIM, runEdges.streamEdgeRuns),
  comparison("compare/sample-counts", "Sample counts around integer widths and buffer sizes", STATISTICS, sizedSamples),
  fixtureCheck("long", "Long runs", SIM),

  fixtureCheck("seeds", "Extreme seeds", SIM),
  comparison("compare/seeds", "Seeds across int64", SIM, function* (settings) {
    for (const seed of EDGE_SEEDS) yield { ...runEdges.TYPICAL_RUN, seed };
    for (const seed of generateInputs(() => anySeed, settings, "seeds")) yield { ...runEdges.TYPICAL_RUN, seed };
  }),
  comparison("compare/guards", "Each guard of a run, with every two other classes", SIM, guardedRuns),
  fixtureCheck("guards", "Every guard", FUNCTION_NAMES),
  lawCheck("guards"),
  comparison("compare/sample-guards", "No samples, and p outside 0 to 100", STATISTICS, sampleEdges.guardRequests),
  fixtureCheck("percentiles", "Edges of the statistics", STATISTICS),

  statsCheck("randomness", getLaw("randomness").title, chance.linkCases),
  statsCheck("seeds", "Every seed gives sound draws, from the first message on", chance.seedCases),
  { ...statsCheck("distribution", getLaw("distribution").title, chance.distributionCases), testsDraws: false },
  statsCheck("draws", "The port's own draws are uniform", chance.drawCases, (context) =>
    context.profile.source === "go" ? GO_DRAWS_SKIP_REASON : unlessRandom(context),
  ),
  {
    id: "state/fresh-process",
    title: "A second start gives the same delays",
    functions: SIM,
    phase: "second start",
    skip: (context) =>
      skipIfGoDraws(context) || (!context.canReset && "functions in this process cannot be started again"),
    cases: ({ seen, settings }) =>
      [...seen.earlyRuns.values()]
        .filter(({ request }) => isWithinDepth(request, settings.depth))
        .map((early) => ({ kind: "second start", ...early })),
  },
];

export function findCheck(id: string): Check {
  return CHECKS.find((check) => check.id === id) as Check;
}

/**
 * Answers to a law's requests are also compared with the reference. Returns the id of the check that such a comparison
 * counts towards, for the function `name`.
 */
export function comparisonCheckFor(name: FunctionName): string {
  return name === "simulate" ? "compare/runs" : "compare/samples";
}

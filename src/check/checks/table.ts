// Every check, in the order in which they run. The checks for state come first, since a port that keeps state spoils
// all later answers. Those with values that need a guard, such as 0 streams, come late, since that is where ports
// crash.
import { anySeed, runs, samplings } from "../../laws/arbitraries.ts";
import { getLaw, type LawId, RUN_LAWS, SAMPLE_LAWS } from "../../laws/index.ts";
import { FUNCTION_NAMES, type FunctionName } from "../../model/functions.ts";
import type { Request } from "../../port/request.ts";
import type { Case } from "../judge/case.ts";
import { knowsDraws } from "../judge/profile.ts";
import { isWithinDepth } from "../plan/depth.ts";
import { CONVERSATION_CHECK } from "../plan/selection.ts";
import * as chance from "./cases/chance.ts";
import { fixtureRequests } from "./cases/fixtures.ts";
import { asRequest, generateInputs } from "./cases/generated.ts";
import { largeSamples, longestRuns } from "./cases/large.ts";
import { bulkRuns, combinedRuns, guardedRuns } from "./cases/run-classes.ts";
import * as runEdges from "./cases/run-edges.ts";
import { combinedSamples } from "./cases/sample-classes.ts";
import * as sampleEdges from "./cases/sample-edges.ts";
import type { CaseContext, Check } from "./check.ts";

const RUNS: FunctionName[] = ["simulate"];
const OF_SAMPLES: FunctionName[] = ["percentile", "mean", "summarize"];
const EVERYTHING = FUNCTION_NAMES;

export const GO_DRAWS_SKIP_REASON = "the port matches Go's draws, which says more";

const unlessGoDraws: Check["skip"] = ({ profile }) => profile.source !== "go" && "the port does not use Go's draws";
const unlessRandom: Check["skip"] = ({ profile }) => !profile.offersRandom && "the port does not answer `random`";
const unlessGoDrawsShown: Check["skip"] = (context) => unlessGoDraws(context) || unlessRandom(context);
const unlessDrawsKnown: Check["skip"] = ({ profile }) => !knowsDraws(profile) && "the port's draws are not known";
const unlessDrawsIgnoreTimes: Check["skip"] = ({ profile }) =>
  profile.source === "unknown" && "the port's draws depend on the times";

function hasDepartures({ seen }: CaseContext): boolean {
  return seen.departingSeeds.size + seen.departingSettings.size > 0;
}

/**
 * Gives a reason to skip the tests of chance, which is only where every other check of `simulate` has run and has found
 * Go's draws throughout.
 */
function unlessOtherDraws(context: CaseContext): string | false {
  const { profile, selection } = context;
  const ofRuns = CHECKS.filter(({ functions, phase }) => functions.includes("simulate") && !phase);
  const isWhole = ofRuns.every(({ id }) => selection.get(id)?.includes("simulate"));
  return profile.source === "go" && !hasDepartures(context) && isWhole && GO_DRAWS_SKIP_REASON;
}

/**
 * These laws compare two runs that differ in their times or their count, and assume that both get the same draws. So
 * they are skipped for a port whose draws may depend on those.
 */
const PREMISES: Partial<Record<LawId, Check["skip"]>> = {
  scaling: unlessDrawsIgnoreTimes,
  "slower-link": unlessDrawsIgnoreTimes,
  prefix: ({ profile }) => !knowsDraws(profile) && "the port's draws may depend on the count",
};

function law(name: LawId): Check {
  const { title, calls, inputs, applies } = getLaw(name);
  const id = `law/${name}`;
  return {
    id,
    title,
    functions: calls,
    needsAll: true,
    skip: PREMISES[name],
    *cases({ settings, profile, selection }) {
      // A law adds little where the port's answers are compared bit for bit anyway. It then gets a fifth of the cases,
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

function comparison(
  id: string,
  title: string,
  functions: readonly FunctionName[],
  requests: (context: CaseContext) => Iterable<Request>,
  skip?: Check["skip"],
): Check {
  function* cases(context: CaseContext): Generator<Case> {
    for (const request of requests(context)) yield { kind: "compare", request };
  }
  return { id, title, functions, compares: true, skip, cases };
}

function fixtures(name: string, title: string, functions: readonly FunctionName[], skip?: Check["skip"]): Check {
  return comparison(`fixtures/${name}`, title, functions, () => fixtureRequests(name), skip);
}

/**
 * A test of chance. Reports call this group `statistics`. Everywhere else in the code, a statistic is a percentile, a
 * mean or a summary.
 */
function ofChance(name: string, title: string, cases: Check["cases"], skip: Check["skip"] = unlessOtherDraws): Check {
  return { id: `statistics/${name}`, title, functions: RUNS, phase: "chance", testsDraws: true, skip, cases };
}

const pairsOfRuns = ({ settings }: CaseContext): Request[][] => runEdges.neighbouringRuns(settings);

const LAW_IDS = Object.keys({ ...RUN_LAWS, ...SAMPLE_LAWS }) as LawId[];
const ABOUT_STATE = LAW_IDS.filter((name) => getLaw(name).isOfState);

/**
 * This check has no cases. It fails where the port does not start, breaks the protocol, or fails on the first requests
 * that identify it.
 */
const OF_CONVERSATION: Check = {
  id: CONVERSATION_CHECK,
  title: "The port starts, and answers each request once and in full",
  functions: EVERYTHING,
  cases: () => [],
};

export const CHECKS: readonly Check[] = [
  OF_CONVERSATION,
  ...ABOUT_STATE.map(law),
  {
    ...comparison("state/runs", "Runs that differ in one field", RUNS, (context) => pairsOfRuns(context).flat()),
    pairs: pairsOfRuns,
  },
  comparison("state/samples", "Samples that differ in one place", OF_SAMPLES, sampleEdges.neighbouringRequests),

  { ...fixtures("generator", "Go's draws", RUNS, unlessGoDrawsShown), needsRandom: true },
  fixtures("book", "The book's runs and their statistics", EVERYTHING),
  ...LAW_IDS.filter((name) => !ABOUT_STATE.includes(name) && name !== "guards").map(law),
  fixtures("counterexamples", "Counterexamples to the usual wordings of the laws", EVERYTHING),
  fixtures("ties", "A draw equal to the loss rate", RUNS, unlessGoDraws),

  comparison(
    "compare/runs",
    "Combinations of loss, jitter, times and streams, and generated runs",
    RUNS,
    function* ({ settings }) {
      yield* combinedRuns(settings);
      for (const run of generateInputs(runs, settings, "runs")) yield asRequest(run, RUNS);
    },
  ),
  comparison("compare/times", "Times that are tiny, huge, whole and fractional", RUNS, ({ settings }) =>
    runEdges.typicalRuns(settings.seed, runEdges.TIME_EDGES),
  ),
  comparison("compare/loss", "Loss from 0 to nearly 1", RUNS, ({ settings, profile }) =>
    runEdges.lossEdgeRuns(settings, profile),
  ),
  comparison(
    "compare/ties",
    "Loss rates at a draw, and on both sides of it",
    RUNS,
    ({ profile }) => runEdges.tieRuns(profile),
    unlessDrawsKnown,
  ),
  comparison("compare/ranks", "Both sides of each rank", ["percentile"], ({ settings }) =>
    sampleEdges.rankEdgeRequests(settings.seed),
  ),
  comparison(
    "compare/samples",
    "Combinations of size, order, sign and p, and generated samples",
    OF_SAMPLES,
    function* ({ settings }) {
      for (const { samples, p } of generateInputs(samplings, settings, "samples"))
        yield* sampleEdges.requestsForSamples(samples, p);
      yield* sampleEdges.magnitudeRequests(settings.seed);
      yield* combinedSamples(settings);
    },
  ),
  comparison("compare/counts", "Message counts around integer widths and buffer sizes", RUNS, function* ({ settings }) {
    yield* runEdges.countEdgeRuns(settings);
    yield* bulkRuns(settings);
    yield* longestRuns(settings);
  }),
  comparison("compare/streams", "Stream counts around integer widths", RUNS, ({ settings }) =>
    runEdges.streamEdgeRuns(settings),
  ),
  comparison(
    "compare/sample-counts",
    "Sample counts around integer widths and buffer sizes",
    OF_SAMPLES,
    function* ({ settings }) {
      yield* sampleEdges.sizeEdgeRequests(settings);
      yield* largeSamples(settings);
    },
  ),
  fixtures("long", "Long runs", RUNS),

  fixtures("seeds", "Extreme seeds", RUNS),
  comparison("compare/seeds", "Seeds across int64", RUNS, function* ({ settings }) {
    yield* runEdges.typicalRuns(0, runEdges.SEED_EDGES);
    for (const seed of generateInputs(() => anySeed, settings, "seeds")) yield { ...runEdges.TYPICAL_RUN, seed };
  }),
  comparison("compare/guards", "Each guard of a run, with every two other classes", RUNS, ({ settings }) =>
    guardedRuns(settings),
  ),
  fixtures("guards", "Every guard", EVERYTHING),
  law("guards"),
  comparison("compare/sample-guards", "No samples, and p outside 0 to 100", OF_SAMPLES, ({ settings }) =>
    sampleEdges.guardedSamples(settings.seed),
  ),
  fixtures("percentiles", "Edges of the statistics", OF_SAMPLES),

  ofChance("randomness", getLaw("randomness").title, chance.linkCases),
  ofChance("seeds", "Every seed gives sound draws, from the first message on", chance.seedCases),
  { ...ofChance("distribution", getLaw("distribution").title, chance.orderedCases), testsDraws: false },
  ofChance("draws", "The port's own draws are uniform", chance.drawCases, (context) =>
    context.profile.source === "go" ? GO_DRAWS_SKIP_REASON : unlessRandom(context),
  ),
  {
    id: "state/fresh-process",
    title: "A second start gives the same delays",
    functions: RUNS,
    phase: "second start",
    skip: (context) =>
      unlessOtherDraws(context) || (!context.restarts && "functions in this process cannot be started again"),
    cases: ({ seen, settings }) =>
      [...seen.earlyRuns.values()]
        .filter(({ request }) => isWithinDepth(request, settings.depth))
        .map((early) => ({ kind: "second start", ...early })),
  },
];

export function findCheck(id: string): Check {
  return CHECKS.find((check) => check.id === id) as Check;
}

/** The check that an answer counts towards, where it was asked for by a law and is then compared with the reference. */
export function comparisonCheckFor(name: FunctionName): string {
  return name === "simulate" ? "compare/runs" : "compare/samples";
}

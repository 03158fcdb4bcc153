// Every check, in the order that they run. Those about state come first: such a fault spoils all later answers.
import fc, { type Arbitrary } from "fast-check";
import { anySeed, runs, type Scope, samplings } from "../laws/arbitraries.ts";
import { type Entry, RUN_LAWS, SAMPLE_LAWS } from "../laws/index.ts";
import type { Run, Sampling } from "../laws/law.ts";
import type { Request, SimulateRequest } from "../port/request.ts";
import { fixtureRequests } from "./cases/fixtures.ts";
import * as edge from "./cases/runs.ts";
import * as sample from "./cases/samples.ts";
import type { Check, Context } from "./check.ts";
import type { Judge } from "./judge/flaw.ts";
import { knowsDraws } from "./judge/identify.ts";
import { lawJudge } from "./judge/law.ts";
import { OWN_DRAWS_CHECKS } from "./own-draws.ts";

/** No subnormals, which common number parsers refuse. Guards have their own checks, since a crash ends a check. */
const SCOPE: Scope = { seeds: fc.integer(edge.ORDINARY_SEEDS), exponents: [-280, 280], guards: false };

function generate<T>(arbitrary: Arbitrary<T>, { settings }: Context, id: string, share = 1): T[] {
  // Each check has its own stream of cases, so that --only repeats what the full run did.
  return fc.sample(arbitrary, { seed: fc.hash(`${id} ${settings.seed}`), numRuns: share * settings.runs });
}

const asRun = (run: Run): SimulateRequest => ({ ...run, name: "simulate" });
const asSamples = (sampling: Sampling): Request => ({ ...sampling, name: "percentile" });

/** A law that a port with other draws need not obey, unless it shows that it keeps its draws in this way. */
const PREMISES: Record<string, Check["skip"]> = {
  prefix: ({ knowledge }) => !knowsDraws(knowledge) && "the port's draws may depend on the count",
  scaling: ({ knowledge }) => !knowledge.sources.both && "the port's draws depend on the times",
  "slower-link": ({ knowledge }) => !knowledge.sources.both && "the port's draws depend on the times",
};

function law<Input>(entry: Entry<Input>, toRequest: (input: Input) => Request): Check {
  const id = `law/${entry.id}`;
  return {
    id,
    title: entry.title,
    needsDraws: toRequest === asRun,
    skip: PREMISES[entry.id],
    judge: () => lawJudge(entry) as Judge,
    cases: (context) => generate(entry.inputs(SCOPE), context, id).map(toRequest),
  };
}

const LAWS = [...RUN_LAWS.map((entry) => law(entry, asRun)), ...SAMPLE_LAWS.map((entry) => law(entry, asSamples))];
const isAboutState = ({ id }: Check): boolean => id.startsWith("law/repeatable");

const ofRuns = (id: string, title: string, cases: Check["cases"], skip?: Check["skip"]): Check => ({
  id,
  title,
  cases,
  skip,
  needsDraws: true,
});
const ofSamples = (id: string, title: string, cases: (salt: number, context: Context) => Request[]): Check => ({
  id,
  title,
  cases: (context) => cases(context.settings.seed, context),
  needsDraws: false,
});
const edges = (id: string, title: string, changes: Partial<SimulateRequest>[]): Check =>
  ofRuns(id, title, ({ settings }) => edge.typical(settings.seed, changes));
const fixtures = (name: string, title: string, skip?: Check["skip"]): Check =>
  ofRuns(`fixtures/${name}`, title, () => fixtureRequests(name), skip);

const unlessGoDraws: Check["skip"] = ({ knowledge }) =>
  knowledge.sources.both !== "go" && "the port does not use Go's draws";

export const CHECKS: readonly Check[] = [
  ...LAWS.filter(isAboutState),
  ofRuns("state/runs", "Runs that differ in one field", ({ settings }) => edge.neighbours(settings.seed)),
  ofSamples("state/samples", "Samples that differ in one place", sample.sampleNeighbours),

  fixtures(
    "generator",
    "Go's draws",
    (context) => unlessGoDraws(context) || (!context.knowledge.offersRandom && "the port does not answer `random`"),
  ),
  fixtures("book", "The book's runs and their statistics"),
  ...LAWS.filter((check) => !isAboutState(check)),
  fixtures("counterexamples", "Where the laws as first worded fail"),
  ofSamples("fixtures/percentiles", "Edges of the statistics", () => fixtureRequests("percentiles")),
  fixtures("guards", "Every guard"),
  fixtures("seeds", "Extreme seeds"),
  fixtures("ties", "A draw equal to the loss rate", unlessGoDraws),

  ofRuns("compare/runs", "Generated runs", (context) => generate(runs(SCOPE), context, "runs", 4).map(asRun)),
  edges("compare/times", "Times that are tiny, huge, whole and fractional", edge.TIMES),
  ofRuns("compare/loss", "Loss from 0 to nearly 1", ({ settings, knowledge }) =>
    edge.typical(settings.seed, knowledge.sources.both === "go" ? [...edge.LOSSES, edge.DEEPEST_LOSS] : edge.LOSSES),
  ),
  ofRuns(
    "compare/ties",
    "Loss rates at and just above a draw",
    ({ settings, knowledge, session }) =>
      edge.ties(settings.seed, knowledge.sources.both === "go" ? undefined : session.ask),
    ({ knowledge }) => !knowsDraws(knowledge) && "the port's draws are not known",
  ),
  ofRuns("compare/seeds", "Seeds across int64", (context) =>
    edge.typical(0, [...edge.SEEDS, ...generate(anySeed, context, "seeds").map((seed) => ({ seed }))]),
  ),
  edges("compare/guards", "Both sides of each guard of a run", edge.GUARDS),
  ofSamples("compare/ranks", "Both sides of each rank", sample.ranks),
  ofSamples("compare/samples", "Samples of any sign, scale and order", (salt, context) => [
    ...generate(samplings(SCOPE), context, "samples").flatMap(({ samples, p }) => sample.everyRequest(samples, p)),
    ...sample.shapes(salt),
  ]),
  ofSamples("compare/sample-guards", "No samples, and p outside 0 to 100", sample.sampleGuards),
  edges("compare/streams", "Stream counts around integer widths", edge.STREAMS),
  edges("compare/counts", "Message counts around integer widths and buffer sizes", edge.COUNTS),
  ofSamples("compare/sample-counts", "Sample counts around integer widths and buffer sizes", sample.sizes),
  fixtures("long", "Long runs"),

  ...OWN_DRAWS_CHECKS,
];

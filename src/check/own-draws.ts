// Checks that only a port with other draws than Go's needs.
import { STATISTICAL_LAWS } from "../laws/index.ts";
import { looksRandom } from "../laws/randomness.ts";
import { believable } from "../laws/significance.ts";
import type { Ask } from "../port/connection.ts";
import { type Request, sizeOf } from "../port/request.ts";
import { TYPICAL, typical } from "./cases/runs.ts";
import { linkRuns, orderedRuns, seedRuns } from "./cases/statistical.ts";
import type { Check, Context } from "./check.ts";
import type { Judge, Judgement } from "./judge/flaw.ts";
import { followsGo } from "./judge/identify.ts";
import { lawJudge } from "./judge/law.ts";

export const NEEDLESS = "the port matches Go's draws, which says more";

/** Under --only they run all the same, since the seeds that called for them may not have been tried. */
const unlessNeeded = ({ knowledge, settings }: Context): string | false =>
  followsGo(knowledge) && settings.only.length === 0 && NEEDLESS;

/** Two draws of a 15-bit generator, the coarsest in use, are equal at this chance. */
const COINCIDENCE = 2 ** -15;

async function soundDraws(ask: Ask, request: Request): Judgement {
  const draws = await ask(request);
  const shown = { verdict: "wrong", stage: "draws", requests: [request], actual: draws } as const;
  // rand() / RAND_MAX gives 1 now and then, which does the model no harm.
  const index = draws.findIndex((draw) => !(draw >= 0 && draw <= 1));
  if (index >= 0) return { ...shown, index, message: `Draw ${index} is outside [0, 1).` };
  const doubles = draws.filter((draw, i) => draw === draws[i - 1]).length;
  if (doubles > draws.length * COINCIDENCE && !believable(doubles, draws.length, COINCIDENCE)) {
    const first = draws.findIndex((draw, i) => draw === draws[i - 1]);
    return {
      ...shown,
      index: first,
      message: `${doubles} of ${draws.length} draws equal the one before, first draw ${first}.`,
    };
  }
  // Draws are the delays of a link that has jitter and nothing else.
  const count = sizeOf(request);
  const link = { ...TYPICAL, lossRate: 0, rttMs: 2, jitterMs: 1, count, streams: count };
  const breach =
    count > 0
      ? looksRandom(
          link,
          draws.map((draw) => 1 + draw),
        )
      : undefined;
  return (
    breach && {
      ...shown,
      ...breach,
      message: `The draws are not uniform and independent. Read as jitter: ${breach.message}`,
    }
  );
}

function sameInAFreshProcess({ session, knowledge }: Context): Judge {
  return async (_, request) => {
    await session.finish();
    await session.fresh();
    const actual = await session.ask(request);
    const expected = knowledge.first?.answer ?? actual;
    const index = actual.findIndex((delay, i) => !Object.is(delay, expected[i]));
    const message =
      "Two starts of the port give two answers to this request. The draws must depend on the seed alone: " +
      "not on the clock, an address or a randomised hash.";
    return index < 0
      ? undefined
      : { verdict: "wrong", stage: "state", cause: "unseeded", message, requests: [request], index, expected, actual };
  };
}

const [randomness, distribution] = STATISTICAL_LAWS;
const statistical = (id: string, entry: typeof randomness, cases: Check["cases"], title = entry.title): Check => ({
  id: `statistics/${id}`,
  title,
  needsDraws: true,
  skip: unlessNeeded,
  judge: () => lawJudge(entry) as Judge,
  cases,
});

export const OWN_DRAWS_CHECKS: readonly Check[] = [
  statistical("randomness", randomness, ({ settings }) => linkRuns(settings.seed)),
  statistical(
    "seeds",
    randomness,
    ({ knowledge }) => seedRuns(knowledge.departingSeeds),
    "Extreme seeds give sound draws",
  ),
  statistical("distribution", distribution, ({ settings }) => orderedRuns(settings.seed)),
  {
    id: "statistics/draws",
    title: "The port's own draws are uniform",
    needsDraws: true,
    skip: ({ knowledge }) =>
      knowledge.sources.both === "go"
        ? NEEDLESS
        : knowledge.sources.both !== "replay" && "the port's draws are not known",
    judge: () => soundDraws,
    cases: ({ settings }) => typical(settings.seed, [{}]).map(({ seed }) => ({ name: "random", seed, count: 100_000 })),
  },
  {
    id: "state/fresh-process",
    title: "A second start gives the same delays",
    needsDraws: true,
    confirmsItself: true,
    skip: (context) =>
      unlessNeeded(context) || (!context.session.port.restarts && "functions in this process cannot be started again"),
    judge: sameInAFreshProcess,
    cases: ({ knowledge }) => (knowledge.first ? [knowledge.first.request] : []),
  },
];

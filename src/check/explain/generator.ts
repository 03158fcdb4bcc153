// What can be measured of a port's generator: the first draw that is not Go's, the slot that explains it, and whether
// the draws change with the seed or with the streams.
import { support } from "../../laws/arrival.ts";
import { alone } from "../../laws/law.ts";
import { rounding } from "../../laws/tolerance.ts";
import { firstDraws } from "../../model/go-random.ts";
import { AHEAD, SLOTS } from "../../model/source.ts";
import type { Ask } from "../../port/connection.ts";
import type { RandomRequest, Request, SimulateRequest } from "../../port/request.ts";
import { compareDelays } from "../judge/delays.ts";
import { type Failure, unlessTrouble } from "../judge/failure.ts";
import { NEARLY } from "../judge/identify.ts";
import { DRAW_ERROR } from "../judge/known-draws.ts";
import { predict } from "../judge/predict.ts";
import { PROBE } from "../judge/profile.ts";
import type { Standard } from "../judge/standard.ts";
import { isNear, type Test } from "./witness.ts";

/** Enough for one wrong bit in a slot to grow until it shows. */
const DRAWS = 8000;

/** How often each output contains the value that one slot had after seeding. */
function weightsOf(slot: number): Float64Array {
  const slots = new Float64Array(SLOTS);
  slots[slot] = 1;
  return new Float64Array(DRAWS).map((_, n) => {
    const [tap, feed] = [0, AHEAD].map((start) => (start + (SLOTS - 1) * (n + 1)) % SLOTS);
    slots[feed] += slots[tap];
    return slots[feed];
  });
}

/** The one slot of which some other value gives all these draws. The generator only adds, so an error adds up too. */
function slotThatExplains(actual: Float64Array, go: Float64Array): number | undefined {
  const explains = (slot: number): boolean => {
    const weights = weightsOf(slot);
    // The first draw that has the slot gives its error. Each with a greater weight gives that error more exactly.
    let [error, doubt] = [0, 1];
    return weights.every((weight, n) => {
      const difference = actual[n] - go[n] - weight * error;
      const rest = difference - Math.round(difference);
      if (!(Math.abs(rest) <= weight * doubt + 2 * DRAW_ERROR)) return false;
      if (weight * doubt > 2 * DRAW_ERROR) {
        error += rest / weight;
        doubt = (2 * DRAW_ERROR) / weight + Math.abs(error) * DRAW_ERROR;
      }
      return true;
    });
  };
  const slots = [...Array(SLOTS).keys()].filter(explains);
  return slots.length === 1 ? slots[0] : undefined;
}

/** What predicts every draw, where something does. */
function describeDraws(actual: Float64Array, go: Float64Array): { sentence: string; isOfSeeding: boolean } | undefined {
  const all = DRAWS.toLocaleString("en-US");
  const isCutTo = (bits: number): boolean =>
    actual.every((draw, i) => draw === Math.floor(go[i] * 2 ** bits) / 2 ** bits);
  const bits = [...Array(52).keys()].find(isCutTo);
  if (bits)
    return { sentence: `All of the first ${all} draws are Go's, cut to their top ${bits} bits.`, isOfSeeding: false };
  const slot = slotThatExplains(actual, go);
  if (slot === undefined) return undefined;
  const sentence = `A wrong value in slot ${slot} alone predicts the first ${all} draws, so compare entry ${slot} of the seeding table, counting from 0.`;
  return { sentence, isOfSeeding: true };
}

export interface DrawsSeen {
  /** The first draw that differs from Go's in any bit. Missing where `random` gives Go's draws. */
  readonly failure?: Failure;
  /** Whether its first draw is Go's, or nearly. */
  readonly isNearlyGo: boolean;
}

/** Compares the port's answer to `random` with Go's draws. Nothing where it gives none. */
export async function compareWithGo(ask: Ask, seed: number | bigint): Promise<DrawsSeen | undefined> {
  const request: RandomRequest = { name: "random", seed, count: DRAWS };
  const actual = await unlessTrouble(ask(request));
  if (!actual) return undefined;
  const expected = firstDraws(seed, DRAWS);
  const isNearlyGo = Math.abs(actual[0] - expected[0]) <= NEARLY;
  if (actual.every((draw, i) => Math.abs(draw - expected[i]) <= DRAW_ERROR)) return { isNearlyGo };
  const index = actual.findIndex((draw, i) => draw !== expected[i]);
  const described = describeDraws(actual, expected);
  const first = `Draw ${index} of seed ${seed} is the first that is not Go's: it is ${actual[index]}, and Go's is ${expected[index]}.`;
  const failure: Failure = {
    verdict: "equivalent",
    stage: described?.isOfSeeding ? "seeding" : "draws",
    message: described ? `${first} ${described.sentence}` : first,
    requests: [{ ...request, count: index + 1 }],
    index,
    expected: expected.subarray(0, index + 1),
    actual: actual.subarray(0, index + 1),
  };
  return { failure, isNearlyGo };
}

/** The first jitter that is not Go's, for a port whose first is, or nearly. With no loss, each shows every other draw. */
export async function compareJitterWithGo(
  ask: Ask,
  seed: number | bigint,
  standard: Standard,
): Promise<Failure | undefined> {
  const firstWrong = async (count: number): Promise<Failure | undefined> => {
    const run = alone({ ...PROBE, seed, lossRate: 0, rttMs: 0, jitterMs: 1, count, intervalMs: 0 });
    const [actual, go] = await Promise.all([unlessTrouble(ask(run)), predict(ask, run, "go", standard)]);
    const failure =
      actual && go && Math.abs(actual[0] - go.delays[0]) <= NEARLY ? compareDelays(run, go, actual) : undefined;
    return failure?.verdict === "wrong" ? failure : undefined;
  };
  const long = await firstWrong(DRAWS);
  if (!long) return undefined;
  const failure = (await firstWrong((long.index ?? 0) + 1)) ?? long;
  const { index = 0, actual = [], expected = [] } = failure;
  const message = `The jitter of message ${index} is the first that is not Go's: it is ${actual[index]}, and Go's draw ${2 * index + 1} is ${expected[index]}.`;
  return { ...failure, verdict: "equivalent", stage: "draws", message, source: undefined };
}

/** Whether the jitters of a run are draws of Go's generator, in whatever order. */
export async function usesGoGenerator(ask: Ask, standard: Standard): Promise<boolean> {
  const own = await unlessTrouble(predict(ask, alone({ ...PROBE, count: 8 }), "inferred", standard));
  const go = firstDraws(PROBE.seed, DRAWS);
  const isOfGo = (jitter: number, i: number): boolean =>
    go.some((draw) => Math.abs(draw - jitter) <= (own?.error(i) ?? 0) + DRAW_ERROR);
  return own?.trace.jitters.every(isOfGo) ?? false;
}

/** Its messages are too far apart to block, even after twenty timeouts. */
export const APART: SimulateRequest = { ...PROBE, count: 24, intervalMs: 2 ** 15, streams: 1 };

/**
 * Fails where a run has other draws on its streams than with a stream for each message. Waiting can only add to a
 * delay, so it takes a message that is sooner on shared streams, and delays that draws can give on both.
 */
export const sameDrawsOnAnyStreams: Test = async (ask: Ask, request: Request) => {
  if (request.name !== "simulate") return undefined;
  const answers = await unlessTrouble(Promise.all([ask(alone(request)), ask(request)]));
  if (!answers) return undefined;
  const [expected, actual] = answers;
  const index = actual.findIndex((delay, i) => delay < expected[i] && !isNear(delay, expected[i]));
  const breaches = await Promise.all(
    answers.map((delays) => support({ simulate: () => delays } as never, request, rounding())),
  );
  if (index < 0 || breaches.some(Boolean)) return undefined;
  const message =
    `The port's draws change with the number of streams: with nothing to block, message ${index} takes ` +
    `${expected[index]} ms on ${request.count} streams and ${actual[index]} ms on ${request.streams}. ` +
    "The reference takes all draws from one generator, in the order of the messages.";
  return { verdict: "wrong", stage: "draws", message, requests: [alone(request), request], index, expected, actual };
};

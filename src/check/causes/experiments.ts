// Known mistakes that are proved by sending the port requests made for the purpose: state kept between runs, an ignored
// seed, float32, a clock in whole ticks, and digits lost in parsing or printing.
import { isDeepStrictEqual } from "node:util";
import { withStreamPerMessage } from "../../laws/law.ts";
import { rtoOf } from "../../model/config.ts";
import { simulate } from "../../model/simulate.ts";
import { mean } from "../../model/statistics.ts";
import { type Request, type SamplesRequest, type SimulateRequest, singleMessageRun } from "../../port/request.ts";
import { TYPICAL_RUN } from "../checks/cases/run-edges.ts";
import { type Failure, failingRequest } from "../judge/failure.ts";
import { PROBE } from "../judge/profile.ts";
import { NUMBER_TEXT_CAUSE } from "../judge/statistics.ts";
import type { PartId } from "../report.ts";
import { type Cause, type ExperimentCause, type PortAccess, RUN_PARTS } from "./cause.ts";

const UNBLOCKED_RUN: SimulateRequest = { ...TYPICAL_RUN, count: 8, intervalMs: 0, streams: 16 };
/** A run with no loss and no jitter, whose delays do not depend on the random draws. */
const DRAWLESS_RUN: SimulateRequest = { ...TYPICAL_RUN, lossRate: 0, jitterMs: 0, streams: 1 };
/** A run whose messages are too far apart to block each other, even after twenty timeouts. */
const SPACED_RUN: SimulateRequest = { ...PROBE, count: 24, intervalMs: 2 ** 15 };
/** In the runs above, a difference between two delays that exceeds this is not rounding. */
const ROUNDING_MS = 1e-6;
/** Common clock ticks, the coarsest first, each with its length in milliseconds. */
const TIME_STEPS = {
  "1 ms": 1,
  "0.1 ms": 0.1,
  "10 µs": 0.01,
  "1 µs": 1e-3,
  "100 ns": 1e-4,
  "10 ns": 1e-5,
  "1 ns": 1e-6,
};

type ModelRequest = SimulateRequest | SamplesRequest;

/**
 * Returns the cause `float32`. It sends `requestAt` for a small, a medium and a large scale, and is proved if every
 * answer is nearly right and is exactly a float32 value.
 */
function float32Cause(triedFor: PartId[], requestAt: (scale: number) => ModelRequest): ExperimentCause {
  const requests = [1.1e-5, 1.1, 3.3e5].map(requestAt);
  const isFloat32 = (got: Float64Array, request: ModelRequest): boolean => {
    const wanted = request.name === "simulate" ? simulate(request, 1) : [mean(request.samples)];
    return wanted.every((value, i) => Math.fround(got[i]) === got[i] && Math.abs(got[i] / value - 1) <= 2 ** -20);
  };
  return {
    id: "float32",
    message: "The port's answers are float32 values. The reference uses 64-bit floats throughout.",
    triedFor,
    proves: async (port) => (await port.askAll(...requests)).every((got, i) => isFloat32(got, requests[i])),
  };
}

/**
 * Returns the cause `time-steps` for one tick length. It sends runs with times such as 100 / 3, and is proved if every
 * delay is a whole number of ticks. At least half of the delays must be distinct, or a constant answer would prove it.
 */
function timeStepCause([unit, timeStep]: [string, number]): ExperimentCause {
  const single = singleMessageRun(100 / 3);
  const jittery = withStreamPerMessage({ ...single, jitterMs: 10_000 / 7, count: 12, intervalMs: 10_000 });
  // Converting ticks to milliseconds rounds by far less than this tolerance, a thousandth of a tick.
  const isOnAStep = (delay: number): boolean => Math.abs(delay / timeStep - Math.round(delay / timeStep)) < 1e-3;
  return {
    id: "time-steps",
    message: `The port's delays are whole multiples of ${unit}, as from a clock that counts in ticks. The reference keeps every time as a 64-bit float of milliseconds.`,
    hasNoPart: true,
    triedFor: RUN_PARTS,
    variant: { timeStep },
    async proves(port) {
      const [actual, delays] = await port.askAll(single, jittery);
      if (![...actual, ...delays].every(isOnAStep) || new Set(delays).size < jittery.count / 2) return false;
      const expected = [single.rttMs / 2];
      return { kind: "mismatch", verdict: "wrong", message: "", requests: [single], index: 0, expected, actual };
    },
  };
}

/**
 * Returns a request whose right answer is `x` itself, so that only parsing or printing can change it. If `like` calls a
 * statistic, the request calls the same one. Otherwise it is a one-message run.
 */
function identityRequest(x: number, like: Request): Request {
  return "samples" in like ? { ...like, samples: [x], p: 50 } : singleMessageRun(x);
}

/** Whether two fresh processes give different delays on the seed of `failure`, or on seed 1 if `failure` is omitted. */
async function differsBetweenStarts(port: PortAccess, failure?: Failure): Promise<boolean> {
  const seed = failure ? (failingRequest(failure) as SimulateRequest).seed : 1;
  const [first] = await port.askAfresh({ ...UNBLOCKED_RUN, seed });
  const [second] = await port.askAfresh({ ...UNBLOCKED_RUN, seed });
  return port.canReset && first.some((delay, i) => Math.abs(delay - second[i]) > ROUNDING_MS);
}

/**
 * Returns a failure if the port's draws change with the number of streams, and otherwise false. Blocking can only
 * lengthen a delay, so a delay that is shorter on shared streams than on its own stream means different draws. To rule
 * out other bugs, every delay must still be a possible one: RTT / 2 + whole timeouts + jitter.
 */
async function changesWithStreams(port: PortAccess, streams: number): Promise<Failure | false> {
  const requests = [withStreamPerMessage(SPACED_RUN), { ...SPACED_RUN, streams }];
  const [expected, actual] = await port.askAll(...requests);
  const index = actual.findIndex((delay, i) => delay < expected[i] - ROUNDING_MS);
  const [trip, timeout] = [SPACED_RUN.rttMs / 2, rtoOf(SPACED_RUN)];
  const isPossible = (delay: number): boolean => delay >= trip && (delay - trip) % timeout <= SPACED_RUN.jitterMs;
  if (index < 0 || ![...expected, ...actual].every(isPossible)) return false;
  const message = `The delay of message ${index} changes with the streams.`;
  const values = { index, expected, actual, isAgainstItself: true };
  return { kind: "mismatch", verdict: "wrong", part: "generator", message, requests, ...values };
}

/**
 * A faulty cache. It has no experiment here: explain/confirm.ts tests for it when a failure reproduces only after
 * earlier requests.
 */
export const STALE_ANSWER: Cause = {
  id: "stale-answer",
  message:
    "The port repeats its answer to an earlier request. On a fresh process, it answers this request differently.",
};

export const EXPERIMENT_CAUSES: readonly ExperimentCause[] = [
  {
    id: "streams-kept",
    message:
      "The answers fit a port that keeps each stream's last delivery from one run to the next. The reference starts every run with none.",
    triedFor: ["state"],
    async proves(port) {
      const run = { ...DRAWLESS_RUN, rttMs: 2, intervalMs: 10, count: 3 };
      const [, second, third] = await port.askAfresh(run, run, { ...run, count: 2, intervalMs: 4 });
      return port.canReset && isDeepStrictEqual([...second, ...third], [21, 11, 1, 21, 17]);
    },
  },
  {
    id: "generator-kept",
    message:
      "The answers fit a port that seeds its generator once, so that each run goes on where the last stopped. The reference seeds a new one for every run.",
    triedFor: ["state"],
    async proves(port) {
      const [first, second] = await port.askAfresh(UNBLOCKED_RUN, UNBLOCKED_RUN);
      const [both] = await port.askAfresh({ ...UNBLOCKED_RUN, count: 16 });
      return isDeepStrictEqual([...first, ...second], [...both]);
    },
  },
  {
    id: "unseeded",
    message: "On this seed the delays differ from one start of the port to the next. On seed 1 they do not.",
    triedFor: ["state"],
    proves: async (port, failure) => (await differsBetweenStarts(port, failure)) && !(await differsBetweenStarts(port)),
  },
  {
    id: "unseeded",
    message: "The delays differ from one start of the port to the next. The reference's come from the seed alone.",
    triedFor: ["state"],
    proves: differsBetweenStarts,
  },
  {
    message:
      "The delays change with the number of streams, though the messages are too far apart to block. " +
      "The reference takes all draws from one generator, in the order of the messages.",
    part: "generator",
    triedFor: ["generator", ...RUN_PARTS],
    proves: async (port) => (await changesWithStreams(port, 1)) || changesWithStreams(port, 2),
  },
  {
    id: "seed-ignored",
    message: "The port gives the same run for every seed. The reference seeds its generator from the request.",
    triedFor: ["generator"],
    async proves(port) {
      const seeds = [1, 2, 3, 42, 1000, 987_654_321];
      const [first, ...others] = await port.askAll(...seeds.map((seed) => ({ ...UNBLOCKED_RUN, seed })));
      return new Set(first).size > 1 && others.every((other) => isDeepStrictEqual(first, other));
    },
  },
  float32Cause(RUN_PARTS, (scale) => ({ ...DRAWLESS_RUN, rttMs: 61.7 * scale, intervalMs: 0.37 * scale })),
  float32Cause(["percentile", "summary"], (scale) => ({ name: "percentile", p: 40, samples: [0.1 * scale] })),
  float32Cause(["mean", "summary"], (scale) => ({ name: "mean", p: 50, samples: [0.1 * scale] })),
  ...Object.entries(TIME_STEPS).map(timeStepCause),
  {
    id: "fixed-decimals",
    message: "The port's answers have a fixed number of decimals, so small numbers lose digits. Use %.17g, not %.17f.",
    hasNoPart: true,
    triedFor: [...RUN_PARTS, "percentile", "mean", "summary"],
    async proves(port, failure) {
      // With 15 decimals or more, 1000 / 7 keeps all its digits. The three tiny numbers lose some of theirs.
      const numbers = [1000 / 7, 1e-5 / 7, 2e-5 / 3, 1e-5 / 9];
      const answers = await port.askAll(...numbers.map((x) => identityRequest(x, failingRequest(failure))));
      const fits = (decimals: number): boolean =>
        numbers.every((x, i) => answers[i][0] === Number(x.toFixed(decimals)));
      return !fits(100) && [15, 16, 17, 18, 19, 20, 21].some(fits);
    },
  },
  {
    id: NUMBER_TEXT_CAUSE,
    message: "The port loses the last bit of some numbers as it reads or prints them.",
    hasNoPart: true,
    explainsRounding: true,
    triedFor: [...RUN_PARTS, "percentile", "mean", "summary"],
    async proves(port, failure) {
      const request = failingRequest(failure);
      // Test whether each number of the failing request survives a round trip through the port. `identityRequest(x)`
      // sends an RTT of 2x, so halve a run's fields to make the port parse their original text.
      const requestNumbers =
        "samples" in request ? request.samples.slice(0, 100) : Object.values(request).map((x) => Number(x) / 2);
      const expected = failure.kind === "mismatch" ? [failure.expected[failure.index]] : [];
      const numbers = [...expected, ...requestNumbers].filter((x) => x > 1e-6 && x < 1e12);
      // 0.001 is a control, which any parser reads correctly. If it changes too, the reason is something else, such as
      // a clock that starts at a Unix time.
      const [control, ...answers] = await port.askAll(...[0.001, ...numbers].map((x) => identityRequest(x, request)));
      return control[0] === 0.001 && answers.some(([got], i) => got !== numbers[i]);
    },
  },
];

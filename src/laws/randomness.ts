// Losses and jitter, read off the delays and tested one by one. Sharper than the distribution as a whole.
import { rtoOf } from "../model/config.ts";
import type { Trace } from "../model/trace.ts";
import { BLUR, fitsDistribution } from "./distribution.ts";
import { alone, type Breach, delaysOf, type Implementation, type Outcome, type Run } from "./law.ts";
import { believable, percent } from "./significance.ts";

/** Many sound generators start badly from a small seed, so the first messages do not count. */
const WARM_UP = 16;

/** Something that happens to a message with a known chance. `flags` has a 1 where it did. */
interface Event {
  readonly name: string;
  readonly chance: number;
  readonly flags: Uint8Array;
}

export interface Tally {
  readonly what: string;
  readonly hits: number;
  readonly trials: number;
  readonly chance: number;
}

function event(name: string, chance: number, values: Float64Array, from: number, to: number): Event {
  const flags = new Uint8Array(values.length);
  for (let i = 0; i < values.length; i++) flags[i] = +(values[i] >= from) & +(values[i] < to);
  return { name, chance, flags };
}

/** Counts pairs `lag` apart. No message is in two pairs, so the pairs are independent. */
function together(first: Event, second: Event, lag: number): Tally {
  let hits = 0;
  let trials = 0;
  for (let i = 0; i + lag < first.flags.length; i += lag + 1, trials++) hits += first.flags[i] & second.flags[i + lag];
  const partner = lag === 0 ? "and" : `while the message ${lag} later is`;
  const what = first === second && lag === 0 ? first.name : `${first.name} ${partner} ${second.name}`;
  return {
    what: `messages are ${what}`,
    hits,
    trials,
    chance: first.chance * (lag === 0 && first === second ? 1 : second.chance),
  };
}

/** Every count that is tested. */
export function tallies({ lossRate, jitterMs }: Run, { retries, jitters }: Trace): Tally[] {
  const lost = (times: number): Event =>
    event(`lost ${times === 1 ? "once" : `${times} times`} or more`, lossRate ** times, retries, times, Infinity);
  const low = (share: number): Event =>
    event(`in the lowest ${percent(share)} of the jitter`, share, jitters, -1, share);
  const high = (share: number): Event =>
    event(`in the top ${percent(share)} of the jitter`, share, jitters, 1 - share, 2);
  // The fewest losses that at most 2^-halvings of the messages reach.
  const depth = (halvings: number): number => Math.max(Math.ceil(-halvings / Math.log2(lossRate)), 1);

  const depths = new Set([1, 2, 3, ...[0.1, 0.5, 1, 1.5, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12].map(depth)]);
  const edges = jitterMs > 0 ? [2 ** -2, 2 ** -4, 2 ** -7, 2 ** -10].flatMap((share) => [low(share), high(share)]) : [];
  const halves = jitterMs > 0 ? [low(0.5), low(0.125), high(0.125)] : [];
  const typical = lost(depth(1));
  const losses = retries.reduce((sum, k) => sum + k, 0);
  return [
    { what: "attempts are lost", hits: losses, trials: losses + retries.length, chance: lossRate },
    ...[...[...depths].map(lost), ...halves, ...edges].map((one) => together(one, one, 0)),
    ...halves.map((jitter) => together(typical, jitter, 0)),
    ...[1, 2, 3].flatMap((lag) => {
      const events = [typical, ...halves.slice(0, lag === 1 ? 3 : 1)];
      return events.flatMap((first) => events.map((second) => together(first, second, lag)));
    }),
  ];
}

/** A generator that starts over gives a stretch of jitters again. Even with 15-bit draws, 6 match at 2^-90. */
function repeats({ jitters }: Trace): Breach | undefined {
  const STRETCH = 6;
  for (const start of [0, jitters.length >> 2, jitters.length >> 1]) {
    for (let later = start + 1; later + STRETCH <= jitters.length; later++) {
      let same = 0;
      while (same < STRETCH && Math.abs(jitters[start + same] - jitters[later + same]) < 1e-6) same++;
      if (same === STRETCH) {
        const message = `The jitters from message ${later + WARM_UP} repeat those from message ${start + WARM_UP}.`;
        return { message: `${message} The generator starts over, or has a short period.`, index: later + WARM_UP };
      }
    }
  }
  return undefined;
}

/** Tests delays that did not block. Losses and jitter can be told apart where the jitter is below the timeout. */
export function looksRandom(run: Run, delays: ArrayLike<number>): Breach | undefined {
  const rto = rtoOf(run);
  if (run.jitterMs + 2 * BLUR >= rto) return fitsDistribution(run, delays);
  const extra = Float64Array.from(delays)
    .subarray(WARM_UP)
    .map((delay) => delay - run.rttMs / 2);
  const retries = extra.map((time) => Math.floor((time + BLUR) / rto));
  const trace = { retries, jitters: extra.map((time, i) => (time - retries[i] * rto) / run.jitterMs) };
  const odd = tallies(run, trace).find(({ hits, trials, chance }) => !believable(hits, trials, chance));
  const repeated = run.jitterMs > 0 && trace.jitters[0] !== trace.jitters[1] ? repeats(trace) : undefined;
  if (repeated || !odd) return repeated ?? fitsDistribution(run, delays);
  const { what, hits, trials, chance } = odd;
  return {
    message: `${hits} of ${trials} ${what}: ${percent(hits / trials)}, where the model has ${percent(chance)}. Chance does not explain that.`,
  };
}

/** Attempts are lost at the loss rate, jitter is uniform, and no draw depends on another or comes round again. */
export async function randomness(port: Implementation, run: Run): Outcome {
  if (run.count === 0 || rtoOf(run) === 0) return undefined;
  const [delays] = await delaysOf(port, alone(run));
  return looksRandom(alone(run), delays);
}

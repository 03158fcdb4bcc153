// Laws of what an answer depends on.
import {
  alone,
  delaysOf,
  firstBreach,
  type Implementation,
  type Outcome,
  pick,
  type Run,
  type Sampling,
} from "./law.ts";
import type { Tolerance } from "./tolerance.ts";

const sameDelays = (a: ArrayLike<number>, b: ArrayLike<number>): boolean =>
  Array.from(a).every((delay, i) => delay === b[i]);

/** The same run gives the same delays. */
export async function repeatable(port: Implementation, run: Run): Outcome {
  const [first, second] = await delaysOf(port, run, run);
  return firstBreach(
    run.count,
    (i) => first[i] === second[i] || Object.is(first[i], second[i]),
    (i) => `The same request, sent twice, gives two delays for message ${i}.`,
    first,
  );
}

/** The same samples give the same statistics. */
export async function repeatableStatistics(port: Implementation, input: Sampling): Outcome {
  const { samples, p } = input;
  const ask = pick<() => unknown>(input, [
    () => port.mean(samples),
    () => port.percentile(samples, p),
    () => port.summarize(samples),
  ]);
  const [first, second] = await Promise.all([ask(), ask()]);
  if (JSON.stringify(first) === JSON.stringify(second)) return undefined;
  return { message: "The same request, sent twice, gives two answers." };
}

/** A shorter run is a prefix of a longer one. */
export async function prefix(port: Implementation, run: Run, tolerance: Tolerance): Outcome {
  const count = Math.min(run.count, Math.max(pick(run, [1, run.count >> 1, run.count - 1]), 1));
  const [long, short] = await delaysOf(port, run, { ...run, count });
  const slack = tolerance.slack(run, long);
  return firstBreach(
    count,
    (i) => Math.abs(short[i] - long[i]) <= slack(i, 0),
    (i) => `The delay of message ${i} depends on how many messages follow it.`,
    Array.from(long).slice(0, count),
  );
}

/** A run where two independent answers agree with a chance of 2^-64 at most: 64 fair coins, or 64 jitters. */
function revealing(run: Run): Run {
  const chance = pick(run, [
    { lossRate: 0.5, jitterMs: 0 },
    { lossRate: 0, jitterMs: 1 },
  ]);
  return alone({ ...run, ...chance, rttMs: 2, rtoFactor: 2, count: 64, intervalMs: 1 });
}

/** The seed matters. Some seeds may collide, as they do in Go, so one of three others must give another run. */
export async function seedMatters(port: Implementation, run: Run): Outcome {
  const seed = BigInt(run.seed) % 1000n;
  const runs = [0n, 1n, 6n, 27n].map((step) => ({ ...revealing(run), seed: seed + step }));
  const [first, ...others] = await delaysOf(port, ...runs);
  // Equal delays for all messages are a fault of the link, which other laws describe.
  const varies = Array.from(first).some((delay) => Math.abs(delay - first[0]) > 1e-3);
  if (!varies || !others.every((other) => sameDelays(first, other))) return undefined;
  return { message: "Four different seeds give the same delays." };
}

/** The loss rate matters. */
export async function lossMatters(port: Implementation, run: Run): Outcome {
  const [light, heavy] = await delaysOf(
    port,
    { ...revealing(run), lossRate: 0.1 },
    { ...revealing(run), lossRate: 0.9 },
  );
  return sameDelays(light, heavy) ? { message: "Loss rates of 0.1 and 0.9 give the same delays." } : undefined;
}

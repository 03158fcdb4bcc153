// Head-of-line blocking: messages over a lossy link, on one ordered stream or many.
import { goRandom } from "./go-random.js";

export interface SimConfig {
  seed: number | bigint;
  lossRate: number;
  rttMs: number;
  jitterMs: number;
  rtoFactor: number;
  count: number;
  intervalMs: number;
}

export interface Summary {
  p50: number;
  p99: number;
  max: number;
  mean: number;
}

export function simulate(config: SimConfig, streams: number): number[] {
  const { seed, lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs } = config;
  const draw = goRandom(seed);
  const timeout = (rtoFactor > 0 ? rtoFactor : 2) * rttMs;
  const lastDelivery = new Map<number, number>();
  const delays: number[] = [];
  for (let i = 0; i < count; i++) {
    const sent = i * intervalMs;
    let attempt = sent;
    while (draw() < lossRate) attempt += timeout;
    const jitter = jitterMs > 0 ? draw() * jitterMs : 0;
    const arrival = attempt + rttMs / 2 + jitter;
    const stream = i % Math.max(streams, 1);
    const delivery = Math.max(arrival, lastDelivery.get(stream) ?? -Infinity);
    lastDelivery.set(stream, delivery);
    delays.push(delivery - sent);
  }
  return delays;
}

export function percentile(samples: ArrayLike<number>, p: number): number {
  const sorted = Float64Array.from(samples).sort();
  const rank = Math.ceil((p / 100) * sorted.length);
  return sorted[Math.min(Math.max(rank, 1), sorted.length) - 1] ?? 0;
}

export function mean(samples: ArrayLike<number>): number {
  if (samples.length === 0) return 0;
  return Array.from(samples).reduce((sum, x) => sum + x, 0) / samples.length;
}

export function summarize(samples: ArrayLike<number>): Summary {
  return {
    p50: percentile(samples, 50),
    p99: percentile(samples, 99),
    max: percentile(samples, 100),
    mean: mean(samples),
  };
}

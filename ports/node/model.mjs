// Head-of-line blocking: messages over a lossy link, on one ordered stream or many.
import { goRandom } from "./go-random.mjs";

// Every draw of the simulator comes from here. The adapter shows them to holcheck.
export const draws = (seed) => goRandom(BigInt(seed));

export function simulate({ seed, lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs }, streams) {
  const draw = draws(seed);
  const timeout = (rtoFactor > 0 ? rtoFactor : 2) * rttMs;
  const lastDelivery = new Map();
  const delays = [];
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

export function percentile(samples, p) {
  if (samples.length === 0) return 0;
  const sorted = Float64Array.from(samples).sort();
  const rank = Math.ceil((p / 100) * sorted.length);
  return sorted[Math.min(Math.max(rank, 1), sorted.length) - 1];
}

export function mean(samples) {
  return samples.length === 0 ? 0 : samples.reduce((sum, x) => sum + x, 0) / samples.length;
}

export function summarize(samples) {
  return {
    p50: percentile(samples, 50),
    p99: percentile(samples, 99),
    max: percentile(samples, 100),
    mean: mean(samples),
  };
}

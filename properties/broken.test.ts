// Each law is seen to catch a broken implementation, under the model's tolerance and under a port's.
import fc from "fast-check";
import { expect, test } from "vitest";
import { WHOLE_DOMAIN } from "../src/laws/arbitraries.ts";
import { RUN_LAWS, SAMPLE_LAWS, STATISTICAL_LAWS } from "../src/laws/index.ts";
import { ROUNDING, STRICT } from "../src/laws/tolerance.ts";
import { build } from "../test/zoo/build.ts";
import { DELIVERY, LOOP, MEAN, PICK, RANK, SEED, SORT, STREAM, TIMEOUT } from "../test/zoo/faulty.ts";

const BREAKS = {
  repeatable: [SEED, `(kept.draw ??= ${SEED})`],
  "seed-matters": [SEED, "goRandom(42n)"],
  "loss-matters": ["draw() < lossRate", "draw() < 0.05"],
  "one-way-floor": ["draw() * jitterMs", "(draw() - 0.5) * jitterMs"],
  support: [TIMEOUT, `1.01 * ${TIMEOUT}`],
  "stream-order": ["set(stream, delivery)", "set(stream, arrival)"],
  recurrence: [STREAM, "streams >= count ? i : 0"],
  "no-loss": [DELIVERY, "Math.max(arrival, (lastDelivery.get(stream) ?? -Infinity) + rttMs)"],
  "more-streams": [STREAM, "Math.floor(i / Math.max(streams, 1))"],
  "spare-streams": [STREAM, `streams > count ? 0 : ${STREAM}`],
  "worst-delay": [DELIVERY, "Math.max(arrival, (lastDelivery.get(stream) ?? -Infinity) + rttMs)"],
  prefix: [SEED, "goRandom(BigInt(count))"],
  scaling: [TIMEOUT, `Math.max(${TIMEOUT}, 200)`],
  "slower-link": ["draw() * jitterMs", "(draw() - 0.5) * jitterMs"],
  guards: ["rtoFactor > 0", "rtoFactor >= 0"],
  "repeatable-statistics": [MEAN, `(kept.sum = (kept.sum ?? 0) + ${MEAN})`],
  "nearest-rank": [RANK, "Math.round((p / 100) * sorted.length)"],
  "rank-ceiling": [RANK, "Math.floor((p * sorted.length) / 100) + 1"],
  "rises-with-p": [PICK, `-${PICK}`],
  "ignores-order": [SORT, "Float64Array.from(samples)"],
  mean: [MEAN, `${MEAN} * (1 + 1e-12)`],
  summary: ["percentile(samples, 99)", "percentile(samples, 95)"],
  randomness: [LOOP, "let u; while ((u = draw()) < lossRate) attempt += timeout;", "draw() * jitterMs", "u * jitterMs"],
  distribution: [DELIVERY, "arrival"],
};

const isBroken = ({ law, inputs }, port, tolerance) =>
  fc
    .check(
      fc.asyncProperty(inputs(WHOLE_DOMAIN), async (input) => (await law(port, input, tolerance)) === undefined),
      { seed: 1, numRuns: 500, endOnFailure: true },
    )
    .then(({ errorInstance }) => errorInstance?.message === "Property failed by returning false");

test.each([...RUN_LAWS, ...SAMPLE_LAWS, ...STATISTICAL_LAWS])("$id catches a broken implementation", async (entry) => {
  expect(await isBroken(entry, build(BREAKS[entry.id]), STRICT)).toBe(true);
  expect(await isBroken(entry, build(BREAKS[entry.id]), ROUNDING)).toBe(true);
});

test("the nearest-rank bounds alone let floor + 1 through", async () => {
  const bounds = SAMPLE_LAWS.find(({ id }) => id === "nearest-rank");
  expect(await isBroken(bounds, build(BREAKS["rank-ceiling"]), STRICT)).toBe(false);
});

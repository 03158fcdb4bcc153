// Each law is seen to catch a broken implementation, under the model's tolerance and under a port's.
import fc from "fast-check";
import { expect, test } from "vitest";
import { laws } from "../src/laws.ts";
import { build } from "../test/zoo/build.ts";
import { DELIVERY, LOOP, MEAN, PICK, RANK, SEED, SORT, STREAM, TIMEOUT } from "../test/zoo/faulty.ts";

/** For each law, an edit of ports/node/model.mjs that breaks it: the text to find, and the text to put in its place. */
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

/** A failure counts only where the law itself raised it, and not a fault in the test. */
async function isBroken(id, edits, strict) {
  const property = laws[id].property(build(edits), { strict, extremes: true });
  const { errorInstance } = await fc.check(property, { seed: 1, numRuns: 500, endOnFailure: true });
  return errorInstance?.name === "Error";
}

test.each(Object.keys(laws))("%s catches a broken implementation", async (id) => {
  if (!BREAKS[id]) {
    expect.fail(`The law "${id}" has no broken implementation. Add one to BREAKS in properties/broken.test.ts.`);
  }
  expect([await isBroken(id, BREAKS[id], true), await isBroken(id, BREAKS[id], false)]).toEqual([true, true]);
});

test("the nearest-rank bounds alone let floor + 1 through", async () => {
  expect(await isBroken("nearest-rank", BREAKS["rank-ceiling"], true)).toBe(false);
});

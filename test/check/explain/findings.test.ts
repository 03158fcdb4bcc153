import { describe, expect, test } from "vitest";
import { DELIVERY, LOOP, MEAN, RANK, STREAM } from "../../zoo/faulty.ts";
import { byLaw, editsOf, GO, OFFERING, OWN, onlyFinding } from "./explained.ts";

const GROWING = [LOOP, "for (let k = 1; draw() < lossRate; k++) attempt += k * timeout;"];

describe("with no description, a finding says what its answer shows, and no more", () => {
  test.each([
    [[RANK, "Math.ceil(p / 100) * sorted.length"], /^P50 is 2, not 1\.$/],
    [[DELIVERY, `i === 1 ? arrival : ${DELIVERY}`], /^Message 1 does not wait for message 0, /],
    [[STREAM, `streams === 2 ? 0 : ${STREAM}`], /^Message 1 is delivered together with message 0, which is on another/],
    // Half of it is right for one sample of 0.5, and so is leaving a sample out.
    [[MEAN, `${MEAN} ** 2`], /^The mean is [\d.]+, not [\d.]+\.( |$)/],
  ])("%j", async (edits, message) => {
    expect(await onlyFinding(edits)).toMatchObject({ cause: null, message: expect.stringMatching(message) });
  });

  test("with a name for each number of a summary", async () => {
    expect(await onlyFinding(["percentile(samples, 99)", "percentile(samples, 99) + 1"])).toMatchObject({
      names: ["p50", "p99", "max", "mean"],
      expected: [1, 1, 1, 1],
      actual: [1, 2, 1, 1],
    });
  });

  test("and says so where the expected values are the port's own", async () => {
    const twice = byLaw("repeatable", "simulate 7 0.3 60 10 2 9 16 1");
    expect((await onlyFinding(editsOf("seeds once"), GO, [twice])).basis).toMatch(/^the port's own earlier answers/);
  });

  test("and what its expected values rest on", async () => {
    expect((await onlyFinding(GROWING, OFFERING)).basis).toBe("the port's own random numbers");
    expect((await onlyFinding([DELIVERY, "arrival"], OWN)).basis).toBe(
      "the losses and jitter in another run of the port",
    );
  });
});

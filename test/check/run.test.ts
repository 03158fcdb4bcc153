import { describe, expect, test } from "vitest";
import { checkPort, mean, percentile, simulate, summarize } from "../../src/index.ts";
import { build, checkEdited, KINDS, QUICK } from "../zoo/build.ts";
import { SEED } from "../zoo/faulty.ts";

const model = { simulate, percentile, mean, summarize };
const GO = KINDS["Go's generator"];
const statusOf = (report, id) => report.checks.find((check) => check.id === id).status;

describe("draws", () => {
  const own = build([], { generator: "mulberry" });
  const firstFinding = async (port, only) => (await checkPort(port, { only })).findings[0];

  test("that `simulate` does not use are wrong", async () => {
    const finding = await firstFinding({ ...model, random: own.random }, "fixtures/generator");
    expect(finding).toMatchObject({ verdict: "wrong", stage: "draws", requests: ["random 1 1"] });
  });

  test("that leave Go's after a refill are wrong, at the draw", async () => {
    const random = (seed, count) =>
      build([])
        .random(seed, count)
        .map((draw, i) => (i < 607 ? draw : 1 - draw));
    expect((await firstFinding({ ...model, random }, "fixtures/generator")).message).toContain("Draw 607 of `random`");
  });

  test.each([
    ["outside [0, 1)", (draw, i) => (i === 5000 ? -draw : draw)],
    ["the same jitter as the one before", (draw, i, all) => (i % 607 === 606 ? all[i - 1] : draw)],
    ["not uniform", (draw, i) => (i < 1000 ? draw : draw ** 1.05)],
  ])("of another generator are tested themselves: %s", async (message, change) => {
    const random = (seed, count) => own.random(seed, count).map(change);
    expect((await firstFinding({ ...own, random }, "statistics/draws")).message).toContain(message);
  });

  test("that are stuck on one seed are wrong", async () => {
    const edits = [SEED, `seed === 0 ? () => 0.999999 : ${SEED}`];
    const { verdict, findings } = await checkEdited(edits, GO, QUICK);
    expect([verdict, findings[0].requests[0]]).toEqual(["wrong", expect.stringMatching(/^simulate 0 /)]);
  });

  test("that differ between starts are wrong", async () => {
    const edits = [SEED, "goRandom(BigInt(seed) + (kept.salt ??= BigInt(Math.floor(Math.random() * 2 ** 30))))"];
    const { findings } = await checkEdited(edits, KINDS["its own generator"], QUICK);
    expect(findings[0]).toMatchObject({ verdict: "wrong", cause: "unseeded" });
  });

  test("that throw do not stop the rest of the check", async () => {
    const report = await checkPort({ ...model, random: () => Promise.reject(new Error("not yet")) }, QUICK);
    expect(report.findings).toMatchObject([{ verdict: "wrong", output: expect.stringMatching(/^Error: not yet\n/) }]);
    expect(statusOf(report, "compare/runs")).toBe("passed");
  });
});

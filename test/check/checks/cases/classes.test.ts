// The search: which combinations of classes a port is sent, as read off the requests themselves.
import { beforeAll, describe, expect, test } from "vitest";
import { largeSamples, longestRuns } from "../../../../src/check/checks/cases/large.ts";
import { canBlock, combinedRuns, losesAndBlocks, RUN_CLASSES } from "../../../../src/check/checks/cases/run-classes.ts";
import { TINY_DRAW_SEEDS } from "../../../../src/check/checks/cases/run-edges.ts";
import { SAMPLE_CLASSES } from "../../../../src/check/checks/cases/sample-classes.ts";
import { checkPort, goRandom, percentile, simulate as reference } from "../../../../src/index.ts";
import { isInWorkingRange } from "../../../../src/laws/range.ts";
import { build } from "../../../zoo/build.ts";
import { classesOfRun, classesOfSamples, combinations, GUARD_CLASSES } from "../../../zoo/classes.ts";

async function sentAt(depth) {
  const port = build([]);
  const sent = { runs: [], samplings: [] };
  const simulate = (config, streams) => sent.runs.push({ ...config, streams }) && port.simulate(config, streams);
  const watched = (samples, p) => sent.samplings.push({ samples: [...samples], p }) && port.percentile(samples, p);
  await checkPort({ ...port, simulate, percentile: watched }, { depth });
  return sent;
}

function missing(wanted, rows) {
  return wanted.filter(
    (combination) => !rows.some((row) => combination.every(([input, one]) => row[input].includes(one))),
  );
}

describe("a default check", () => {
  let sent = {};
  beforeAll(async () => {
    sent = await sentAt("normal");
  });

  test("sends every three classes of a run together", () => {
    expect(missing(combinations(RUN_CLASSES, 3), sent.runs.map(classesOfRun))).toEqual([]);
  });

  test("sends each guard with every two other classes", () => {
    const wanted = Object.entries(GUARD_CLASSES).flatMap(([guard, replaced]) => {
      const { [replaced]: _, ...others } = RUN_CLASSES;
      return combinations(others, 2).map((pair) => [["guard", guard], ...pair]);
    });
    expect(missing(wanted, sent.runs.map(classesOfRun))).toEqual([]);
  });

  test("sends every three classes of samples together", () => {
    expect(missing(combinations(SAMPLE_CLASSES, 3), sent.samplings.map(classesOfSamples))).toEqual([]);
  });

  test("sends every shape of samples past 2^17, and one value more than 2^16 times", () => {
    const largest = sent.samplings.filter(({ samples }) => samples.length > 2 ** 17);
    expect(missing(combinations({ shape: SAMPLE_CLASSES.shape }, 1), largest.map(classesOfSamples))).toEqual([]);
    const timesOf = (value, samples) => samples.filter((x) => x === value).length;
    const isCrowded = ({ samples }) => new Set(samples).size > 1 && timesOf(percentile(samples, 50), samples) > 2 ** 16;
    expect(largest.some(isCrowded)).toBe(true);
  });

  test("stays within the working range, and goes past 2^17", () => {
    expect([...sent.runs, ...sent.samplings].filter((input) => !isInWorkingRange(input))).toEqual([]);
    expect(Math.max(...sent.runs.map(({ count }) => count))).toBeGreaterThan(2 ** 17);
    expect(Math.max(...sent.samplings.map(({ samples }) => samples.length))).toBeGreaterThan(2 ** 17);
  });
});

test("a quick check sends every two classes together, and nothing above 10^4", async () => {
  const { runs, samplings } = await sentAt("quick");
  expect(missing(combinations(RUN_CLASSES, 2), runs.map(classesOfRun))).toEqual([]);
  expect(Math.max(...runs.map(({ count }) => count), ...samplings.map(({ samples }) => samples.length))).toBe(10_000);
});

test.each([
  ["quick", 13],
  ["normal", 17],
  ["deep", 20],
])(
  "at depth %s, each message up to 2^%d whose number is a power of two waits in one run, and not in another",
  (depth, most) => {
    for (const seed of [1, 2, 3]) {
      // On one stream, a message has the same number within its stream as over the run.
      const waits = longestRuns({ seed, depth })
        .filter(({ streams }) => streams === 1)
        .map((run) => {
          const [delays, unblocked] = [1, run.count].map((streams) => reference(run, streams));
          return (i) => i < run.count && delays[i] > unblocked[i];
        });
      for (let i = 1; i <= 2 ** most; i *= 2)
        expect(waits.map((one) => one(i)).sort(), `message ${i}`).toEqual([false, true]);
    }
  },
);

test("every shape of large samples meets a low, a middle and a high p", () => {
  const { shape, p } = SAMPLE_CLASSES;
  const requests = [...largeSamples({ seed: 1, depth: "normal" })].filter(({ name }) => name === "percentile");
  expect(missing(combinations({ shape, p }, 2), requests.map(classesOfSamples))).toEqual([]);
});

test("nearly every combined run loses and blocks where its classes allow", () => {
  const runs = [...combinedRuns({ seed: 1, depth: "normal" })];
  // What is left are runs of a few messages, for which none of the seeds tried will do.
  expect(runs.filter(losesAndBlocks).length / runs.length).toBeGreaterThan(0.97);
  expect(runs.filter(canBlock).length / runs.length).toBeGreaterThan(0.5);
});

test("the seeds for tiny loss start with a draw below 10^-7", () => {
  expect(Math.max(...TINY_DRAW_SEEDS.map((seed) => goRandom(seed).float64()))).toBeLessThan(1e-7);
});

// A fault behind each pair of classes is found.
import { expect, test } from "vitest";
import { RUN_CLASSES } from "../../src/check/checks/cases/run-classes.ts";
import { SAMPLE_CLASSES } from "../../src/check/checks/cases/sample-classes.ts";
import { mean, percentile, simulate, summarize } from "../../src/index.ts";
import { functionPort } from "../../src/port/functions.ts";
import { check, NO_EXPLANATION } from "../zoo/build.ts";
import { classesOfRun, classesOfSamples, combinations } from "../zoo/classes.ts";

const isIn = (pair, classes) => pair.every(([input, one]) => classes[input].includes(one));

async function unfound(classes, only, portFor) {
  const missed = [];
  for (const pair of combinations(classes, 2)) {
    const port = functionPort({ simulate, percentile, mean, summarize, ...portFor(pair) });
    const { verdict } = await check(port, { only, runs: 1 }, NO_EXPLANATION);
    if (verdict !== "wrong") missed.push(pair);
  }
  return missed;
}

test("in a run", async () => {
  const portFor = (pair) => ({
    simulate(config, streams) {
      const isHit = isIn(pair, classesOfRun({ ...config, streams }));
      return simulate(isHit ? { ...config, rttMs: config.rttMs * 1.01 } : config, streams);
    },
  });
  expect(await unfound(RUN_CLASSES, "compare/runs", portFor)).toEqual([]);
});

test("in samples", async () => {
  const portFor = (pair) => ({
    percentile: (samples, p) =>
      percentile(samples, p) + Number(isIn(pair, classesOfSamples({ samples: [...samples], p }))),
  });
  expect(await unfound(SAMPLE_CLASSES, "compare/samples", portFor)).toEqual([]);
});

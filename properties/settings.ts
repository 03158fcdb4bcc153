import { randomInt } from "node:crypto";
import { relative } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { mean, percentile, simulate, summarize } from "../src/index.ts";

export const model = { simulate, percentile, mean, summarize };

function whole(name, fallback) {
  const value = Number(process.env[name] || fallback);
  if (!Number.isInteger(value)) throw new Error(`${name} must be a whole number, not "${process.env[name]}".`);
  return value;
}

export const seed = process.env.HOLCHECK_SEED === "random" ? randomInt(2 ** 31) : whole("HOLCHECK_SEED", 1);
export const runs = whole("HOLCHECK_RUNS", 1000);

/** A line of a stack trace that points into a dependency or into Node. */
const LIBRARY_FRAME = /\n +at .*(node_modules|node:).*/g;

/** The command that runs the current test file again, on the same inputs. */
function replayCommand() {
  const file = relative(process.cwd(), expect.getState().testPath);
  return `HOLCHECK_SEED=${seed} HOLCHECK_RUNS=${runs} npx vitest run ${file}`;
}

/** fast-check's parameters for `share` of the usual runs. A failure says how to replay it. */
export function parameters(share = 1) {
  return {
    seed,
    numRuns: Math.ceil(runs * share),
    includeErrorInReport: true,
    // Shrinking a mutant's failure would take most of the time of a mutation run.
    endOnFailure: "STRYKER_MUTATOR_WORKER" in process.env,
    reporter(result) {
      if (!result.failed) return;
      const report = fc.defaultReportMessage(result).replace(LIBRARY_FRAME, "");
      throw new Error(`${report}\n\nReplay it with: ${replayCommand()}`);
    },
  };
}

/** Asserts that a predicate does not throw on any input. */
export function holds(arbitrary, predicate, share = 1) {
  const property = fc.asyncProperty(arbitrary, async (input) => {
    await predicate(input);
  });
  return fc.assert(property, parameters(share));
}

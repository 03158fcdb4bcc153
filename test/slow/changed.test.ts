// What a recording catches: bugs in the ports of changed simulators, and the mutants of the book's.
import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { parseRequest, sizeOf } from "../../src/port/request.ts";
import { NODE_PORT, recordOf, starterWith } from "../support.ts";
import { checkEdited, KINDS, NO_EXPLANATION } from "../zoo/build.ts";
import { CHANGED, REGROUPED } from "../zoo/changed.ts";
import { shareOf } from "../zoo/judge.ts";
import { answersAsTheReference, MUTANTS } from "../zoo/mutants.ts";
import { RIGHT } from "../zoo/right.ts";

const GO = KINDS["Go's generator"];

/** Records a simulator at the default depth, before the tests of its block. */
function recording(command, fields) {
  const options = {};
  beforeAll(async () => {
    const { file, stderr } = await recordOf(command(), fields, "");
    expect(stderr).toBe("");
    expect(readFileSync(file).length).toBeLessThan(1e6);
    options.reference = file;
  });
  return options;
}

const sizes = [];

describe.each(Object.entries(CHANGED))("of a simulator with %s, a port", (_, { fields, edits, bugs }) => {
  const options = recording(() => starterWith(edits), fields);

  test("that is right is exact, and one that rounds otherwise is close", async () => {
    expect((await checkEdited(edits, GO, options)).verdict).toBe("exact");
    expect((await checkEdited([...edits, ...REGROUPED], GO, options)).verdict).toBe("close");
  });

  test.each(Object.entries(bugs))("that %s is wrong", async (_, bug) => {
    const { verdict, findings } = await checkEdited([...edits, ...bug], GO, options);
    expect(verdict).toBe("wrong");
    sizes.push(sizeOf(parseRequest(findings[0].requests.at(-1))));
  });
});

test("three in four of those bugs are shown on at most three messages or samples", () => {
  expect(shareOf(sizes.map((size) => size <= 3)), sizes.join()).toBeGreaterThanOrEqual(0.75);
});

describe("against a recording of the unchanged model,", () => {
  const options = recording(() => NODE_PORT, []);
  const verdictOf = async (edits, kind) => (await checkEdited(edits, kind, options, NO_EXPLANATION)).verdict;

  test.each(MUTANTS)("the mutant `$name` is wrong, unless it changes no answer", async ({ edits }) => {
    const verdict = await verdictOf(edits, GO);
    expect(verdict === "wrong" || (verdict === "exact" && answersAsTheReference(edits)), verdict).toBe(true);
  });

  test.each(RIGHT.filter(({ verdict }) => verdict !== "equivalent"))("$name passes", async ({ edits, kind }) => {
    expect(["exact", "close"]).toContain(await verdictOf(edits, kind));
  });
});

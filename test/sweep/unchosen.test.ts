// Faults that nobody chose.
import { describe, expect, test } from "vitest";
import { NODE_PORT, once, recordOf } from "../support.ts";
import { checkEdited, KINDS, NO_EXPLANATION, QUICK } from "../zoo/build.ts";
import { drafts, statesOf } from "../zoo/drafts.ts";
import { expectTrue, shareOf } from "../zoo/judge.ts";
import { answersAsTheReference, MUTANTS } from "../zoo/mutants.ts";

const GO = KINDS["Go's generator"];

describe("a change of one token", () => {
  const reportOn = once(({ edits }) => checkEdited(edits, GO, QUICK));

  test.each(MUTANTS)("to `$name` is found, and nothing untrue is said of it", async (port) => {
    const { edits, parts } = port;
    const { verdict, findings } = await reportOn(port);
    if (verdict === "exact") return expect(answersAsTheReference(edits)).toBe(true);
    expect(verdict).toBe("wrong");
    for (const finding of findings) {
      expect([...parts, null]).toContain(finding.part);
      await expectTrue(finding, edits, GO);
    }
  });

  test("gets exactly one finding, nine times in ten", async () => {
    expect(await shareOf(MUTANTS, async (port) => (await reportOn(port)).findings.length === 1)).toBeGreaterThanOrEqual(
      0.9,
    );
  });
});

test.each(drafts(50))("of three faults, each is found or reported as hidden: $name", async (draft) => {
  expect(await statesOf(draft)).not.toContain("sound");
});

describe("against a recording of the unchanged model,", () => {
  const recording = once(async () => (await recordOf(NODE_PORT, [], "")).file);

  test.each(MUTANTS)("the mutant `$name` is wrong, unless it changes no answer", async ({ edits }) => {
    const { verdict } = await checkEdited(edits, GO, { reference: await recording() }, NO_EXPLANATION);
    expect(verdict === "wrong" || (verdict === "exact" && answersAsTheReference(edits)), verdict).toBe(true);
  });
});

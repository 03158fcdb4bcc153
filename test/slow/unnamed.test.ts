// Faults that the catalogue has no name for, or that nobody chose.
import { describe, expect, test } from "vitest";
import { checkEdited, KINDS, QUICK } from "../zoo/build.ts";
import { drafts, statesOf } from "../zoo/drafts.ts";
import { expectTrue, shareOf } from "../zoo/judge.ts";
import { LATER } from "../zoo/later.ts";
import { answersAsTheReference, MUTANTS } from "../zoo/mutants.ts";

const GO = KINDS["Go's generator"];

describe("a fault with no name", () => {
  const placed = [];

  test.each(LATER)("in a port that $name is wrong, and gets no cause", async ({ edits, part }) => {
    const { verdict, findings } = await checkEdited(edits, GO);
    expect([verdict, findings.filter(({ cause }) => cause !== null)]).toEqual(["wrong", []]);
    for (const finding of findings) await expectTrue(finding, edits, GO);
    placed.push(findings.length === 1 && findings[0].part === part);
  });

  test("is put in its part, in one finding, nine times in ten", () => {
    expect(shareOf(placed)).toBeGreaterThanOrEqual(0.9);
  });
});

describe("a change of one token", () => {
  const single = [];

  test.each(MUTANTS)("to `$name` is found, and nothing untrue is said of it", async ({ edits, parts }) => {
    const { verdict, findings } = await checkEdited(edits, GO, QUICK);
    if (verdict === "exact") return expect(answersAsTheReference(edits)).toBe(true);
    expect(verdict).toBe("wrong");
    for (const finding of findings) {
      expect([...parts, null]).toContain(finding.part);
      await expectTrue(finding, edits, GO);
    }
    single.push(findings.length === 1);
  });

  test("gets exactly one finding, nine times in ten", () => {
    expect(shareOf(single)).toBeGreaterThanOrEqual(0.9);
  });
});

test.each(drafts(50))("of three faults, each is found or reported as hidden: $name", async (draft) => {
  expect(await statesOf(draft)).not.toContain("sound");
});

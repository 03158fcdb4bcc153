// Faults that the catalogue has no name for, or that nobody chose.
import { describe, expect, test } from "vitest";
import { once } from "../support.ts";
import { checkEdited, KINDS, QUICK } from "../zoo/build.ts";
import { drafts, statesOf } from "../zoo/drafts.ts";
import { expectTrue, shareOf } from "../zoo/judge.ts";
import { LATER } from "../zoo/later.ts";
import { answersAsTheReference, MUTANTS } from "../zoo/mutants.ts";

const GO = KINDS["Go's generator"];

describe("a fault with no name", () => {
  const reportOn = once(({ edits }) => checkEdited(edits, GO));

  test.each(LATER)("in a port that $name is wrong, and gets no cause", async (port) => {
    const { verdict, findings } = await reportOn(port);
    expect([verdict, findings.filter(({ cause }) => cause !== null)]).toEqual(["wrong", []]);
    for (const finding of findings) await expectTrue(finding, port.edits, GO);
  });

  test("is put in its part, in one finding, nine times in ten", async () => {
    const isPlaced = async (port) => {
      const { findings } = await reportOn(port);
      return findings.length === 1 && findings[0].part === port.part;
    };
    expect(await shareOf(LATER, isPlaced)).toBeGreaterThanOrEqual(0.9);
  });
});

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

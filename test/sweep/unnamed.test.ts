// Faults that the catalogue has no name for.
import { describe, expect, test } from "vitest";
import { once } from "../support.ts";
import { checkEdited, KINDS } from "../zoo/build.ts";
import { expectTrue, shareOf } from "../zoo/judge.ts";
import { LATER } from "../zoo/later.ts";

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

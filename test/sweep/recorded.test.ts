// A recording of the book's simulator catches the faults that need a large size, and passes the right ports.
import { describe, expect, test } from "vitest";
import { NODE_PORT, once, recordOf } from "../support.ts";
import { checkEdited, KINDS, NO_EXPLANATION } from "../zoo/build.ts";
import { canShow, FAULTY } from "../zoo/faulty.ts";
import { RIGHT } from "../zoo/right.ts";

const GO = KINDS["Go's generator"];

describe("against a recording of the unchanged model,", () => {
  const ofTheBook = once(async () => ({ reference: (await recordOf(NODE_PORT, [], "")).file }));
  const verdictOf = async (edits, kind) => (await checkEdited(edits, kind, await ofTheBook(), NO_EXPLANATION)).verdict;

  // A long list is the delays of a run, and none of those is sorted but for its first sample.
  const BEYOND_A_RUN = ["leaves the first sample out of its test for sorted input"];
  const ofLargeSizes = FAULTY.filter((fault) => canShow(fault, GO) && !canShow(fault, GO, "quick"));

  test.each(ofLargeSizes.filter(({ name }) => !BEYOND_A_RUN.includes(name)))(
    "a port that $name is wrong, although that shows only at a large size",
    async ({ edits }) => {
      expect(await verdictOf(edits, GO)).toBe("wrong");
    },
  );

  test.each(RIGHT.filter(({ verdict }) => verdict !== "equivalent"))("$name passes", async ({ edits, kind }) => {
    expect(["exact", "close"]).toContain(await verdictOf(edits, kind));
  });
});

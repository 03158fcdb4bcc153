import { describe, expect, test } from "vitest";
import { recorded } from "../../fixtures/load.ts";
import { cli } from "../support.ts";

describe("holcheck timeline", () => {
  test("tells the story of the book's figure", async () => {
    // p2 leaves at 33.3, again 120 later, and takes 30.
    expect((await cli("timeline")).stdout).toContain(
      "p2 is lost. p3, p4, p5 arrive and wait; all 4 are delivered together at 183.3 ms.",
    );
  });

  test("shows that nothing waits on separate streams", async () => {
    const { stdout } = await cli("timeline --streams 5");
    expect(stdout).toContain("No message waits for another.");
    expect(stdout).not.toMatch(/^p\d.*=/m);
  });

  test("has Go's delays in any short run", async () => {
    const { stdout } = await cli("timeline --seed 42 --loss 0 --jitter 10 --count 6 --interval 1");
    const delays = [...stdout.matchAll(/^ +p\d .* (\S+)$/gm)].map((match) => match[1]);
    expect(delays).toEqual(recorded("counterexamples", "no loss: one stream").map((delay) => delay.toFixed(1)));
    expect(stdout).toContain("is slow.");
  });
});

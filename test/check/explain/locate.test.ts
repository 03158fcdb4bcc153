import { describe, expect, test } from "vitest";
import { ARRIVAL, MEAN } from "../../zoo/faulty.ts";
import { explained, onlyFinding } from "./explained.ts";

describe("rounding", () => {
  test("is put in its part, which is still sound", async () => {
    const { findings, parts } = await explained([ARRIVAL, "attempt + (rttMs / 2 + jitter)"]);
    expect([findings, parts.jitter]).toMatchObject([[{ verdict: "close", part: "jitter" }], "sound"]);
  });

  test("by a last bit that is lost in text is named, and has no part", async () => {
    const lossy = (code) => `((x) => (String(x).length > 16 ? x * (1 + 2 ** -52) : x))(${code})`;
    const edits = ["delivery - sent", lossy("delivery - sent"), MEAN, lossy(MEAN)];
    expect(await onlyFinding(edits)).toMatchObject({ verdict: "close", cause: "number-text", part: null });
  });
});

// What only the deepest check tries.
import { expect, test } from "vitest";
import { checkEdited, KINDS, NO_EXPLANATION } from "../zoo/build.ts";
import { LOOP, SENT } from "../zoo/faulty.ts";

const verdictAt = async (depth, edits) =>
  (await checkEdited(edits, KINDS["Go's generator"], { depth }, NO_EXPLANATION)).verdict;

test.each([
  [
    "multiplies whole numbers in 64 bits",
    [
      SENT,
      "const sent = Number.isInteger(intervalMs) && intervalMs < 2 ** 63 ? Number(BigInt.asIntN(64, BigInt(i) * BigInt(intervalMs))) : i * intervalMs;",
    ],
  ],
  [
    "keeps over a million delays in float32",
    ["return delays;", "return count > 1e6 ? Float32Array.from(delays) : delays;"],
  ],
  [
    "gives up after a million attempts",
    [LOOP, "for (let k = 0; k < 1e6 && draw() < lossRate; k++) attempt += timeout;"],
  ],
])("a port that %s is exact by default, and wrong when deep", async (_, edits) => {
  expect([await verdictAt("normal", edits), await verdictAt("deep", edits)]).toEqual(["exact", "wrong"]);
});

test.each(Object.entries(KINDS))("a right port with %s passes when deep", async (_, kind) => {
  expect((await checkEdited([], kind, { depth: "deep", require: "equivalent" })).passed).toBe(true);
});

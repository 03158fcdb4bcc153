import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkPort } from "../../src/index.ts";
import { recordOf, starterWith } from "../support.ts";
import { build } from "../zoo/build.ts";
import { FITTED } from "../zoo/changed.ts";
import { LOOP, SENT } from "../zoo/faulty.ts";

const OF_LOSS = "--depth quick --only compare/loss";
const runsIn = (file) => JSON.parse(readFileSync(file, "utf8")).cases.map(({ request }) => request.split(" "));
const highestLoss = (runs) => Math.max(...runs.map((words) => words[2]));

describe.concurrent("a recording", () => {
  test("loses its high loss rates only for the value that runs away, and a check says so", async () => {
    const { edits, fields } = FITTED["backoff whose cap can be switched off"];
    const { stdout, file } = await recordOf(starterWith(edits), fields, "--depth quick --only compare/runs");
    const highestWith = (value) => highestLoss(runsIn(file).filter((words) => words[9] === `maxBackoff=${value}`));
    expect([highestWith(0) < 0.9, highestWith(64) > 0.95]).toEqual([true, true]);
    const limit = /about 0\.\d+ or more with `maxBackoff=0`/;
    const { unchecked } = await checkPort(build(edits), { reference: file, only: "simulate" });
    expect([stdout, unchecked.join()]).toEqual([expect.stringMatching(limit), expect.stringMatching(limit)]);
  });

  test("of a program that would never end at 99% loss stops where its delays show that", async () => {
    // An attempt gets through once in (1 - loss)^-4 tries: 10^4 at 90% loss, and 160,000 at 95%.
    const fragments = [LOOP, "while (Math.min(draw(), draw(), draw(), draw()) < lossRate) attempt += timeout;"];
    const { stdout, file } = await recordOf(starterWith(fragments), [], OF_LOSS);
    expect([stdout, highestLoss(runsIn(file))]).toEqual([expect.stringContaining("about 0.95 or more."), 0.9]);
  });

  test.each([
    ["hangs", "for (;;);"],
    ["crashes", "process.exit(1);"],
  ])("of a program that %s above 50%% loss stops there, and at 50%% is not made", async (_, how) => {
    const from = (loss) =>
      recordOf(starterWith([SENT, `${SENT} if (lossRate === ${loss}) ${how}`]), [], `${OF_LOSS} --timeout 2`);
    const [high, ordinary] = await Promise.all([from(0.95), from(0.5)]);
    expect([high.status, highestLoss(runsIn(high.file)), ordinary.status]).toEqual([0, 0.9, 2]);
  });

  test.each([
    [
      "a long queue",
      [
        "const delays",
        "let free = 0; const delays",
        "attempt = sent",
        "attempt = (free = Math.max(free, sent) + 50_000 * timeout)",
      ],
    ],
    ["a huge number that marks a drop", [LOOP, "if (draw() < lossRate) { delays.push(2 ** 31 - 1); continue; }"]],
  ])("keeps every loss rate in spite of %s", async (_, edits) => {
    const { stdout, file } = await recordOf(starterWith(edits), [], OF_LOSS);
    expect([stdout.includes("Warning"), highestLoss(runsIn(file))]).toEqual([false, 0.9999]);
  });
});

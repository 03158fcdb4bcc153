import { expect, test } from "vitest";
import { checkEdited, NO_EXPLANATION } from "../zoo/build.ts";
import { RIGHT } from "../zoo/right.ts";

/** One port of each verdict, and for `equivalent` one that offers its draws and one that is not. */
const SWEPT = ["the starter", "no clock", "a 15-bit rand()", "minstd"];

test.each(RIGHT)("$name is $verdict on every checker seed", async ({ name, edits, kind, verdict }) => {
  const seeds = Array.from({ length: SWEPT.includes(name) ? 100 : 3 }, (_, i) => i + 1);
  const alarms = [];
  for (const seed of seeds)
    if ((await checkEdited(edits, kind, { seed }, NO_EXPLANATION)).verdict !== verdict) alarms.push(seed);
  expect(alarms).toEqual([]);
});

// The numbers of starts that docs/porting.md promises.
import { describe, expect, test } from "vitest";
import { checkPort } from "../../src/index.ts";
import { misbehaving, NODE_PORT, starterWith } from "../support.ts";
import { ARRIVAL, DELIVERY, SEED } from "../zoo/faulty.ts";

describe("a right port", () => {
  test.each([
    ["on stdout", () => NODE_PORT, "exact", 10],
    ["in the file, beside chatter that looks like answers", () => misbehaving("files"), "exact", 10],
    ["with other rounding", () => starterWith([ARRIVAL, "attempt + (rttMs / 2 + jitter)"]), "close", 10],
    ["on other draws", () => starterWith([SEED, "goRandom(BigInt(seed) ^ 5n)"]), "equivalent", 15],
  ])("that answers %s is judged in few starts", async (_, command, verdict, most) => {
    const report = await checkPort({ command: command() }, { batch: true });
    expect(report).toMatchObject({ verdict, batch: true, warnings: [] });
    expect(report.starts).toBeLessThanOrEqual(most);
  });
});

test("a wrong port gets the findings that it gets over a pipe, within 60 starts", async () => {
  const command = starterWith([DELIVERY, "arrival"]);
  const report = await checkPort({ command }, { batch: true });
  expect(report.findings).toEqual((await checkPort({ command })).findings);
  expect(report.findings[0].cause).toBe("no-blocking");
  expect(report.starts).toBeLessThanOrEqual(60);
});

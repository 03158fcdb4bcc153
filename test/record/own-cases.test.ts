import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkPort, formatReport } from "../../src/index.ts";
import { recordOf, scratch, starterWith } from "../support.ts";
import { build } from "../zoo/build.ts";
import { KCP } from "../zoo/changed.ts";

const FEW = "--depth quick --only state";
const VALIDATING = [
  ...KCP.edits,
  "const delays",
  'if (lossRate >= 1 || count < 0) throw new Error("no"); const delays',
];

async function recordWith(text, edits = VALIDATING) {
  const cases = `${scratch()}/cases.txt`;
  writeFileSync(cases, text);
  return recordOf(starterWith(edits), KCP.fields, `${FEW} --cases ${cases}`);
}

describe.concurrent("a team's own case", () => {
  test("is sent whatever its size and times, fails a port that is wrong only there, and can be pasted back", async () => {
    const { file } = await recordWith("simulate 7 0.02 83e6 12 1.5 20000 16.7 4 max_attempts=3\n");
    const check = (...edits) => checkPort(build([...VALIDATING, ...edits]), { reference: file });
    expect((await check()).verdict).toBe("exact");
    const text = formatReport(await check("delivery - sent", "delivery - sent + (i === 18000)"));
    const [line] = /request +simulate 7 .* maxBackoff=0 maxAttempts=3$/m.exec(text);
    expect((await recordWith(line)).stdout).toContain("Cases of your own: 1\n");
  });

  test("that the program refuses holds a port to a limit on a field of the book", async () => {
    const { file } = await recordWith("simulate 1 1 60 0 2 3 1 1 maxAttempts=3\nsimulate 1 0 60 0 2 -100 1 1");
    const verdictOf = async (...edits) =>
      (await checkPort({ command: starterWith([...VALIDATING, ...edits]) }, { reference: file })).verdict;
    const verdicts = [await verdictOf(), await verdictOf(">= 1 ||", "> 1 ||"), await verdictOf("count < 0", "false")];
    expect(verdicts).toEqual(["exact", "wrong", "wrong"]);
  });

  test("is kept by the next recording, follows a rename, and is replaced only by --cases", async () => {
    const { file } = await recordWith("simulate 7 0 2 0 2 1 1 1 maxAttempts=3\nsummarize 45.625");
    const renamed = starterWith(VALIDATING.map((text) => text.replaceAll("maxAttempts", "tries")));
    const again = (values, more = "") => recordOf(renamed, [`tries=${values}`], `${FEW} ${more}`, file);
    const ownCases = () => JSON.parse(readFileSync(file, "utf8")).source.ownCases;
    expect((await again("0,2")).stderr).toMatch(
      /case `simulate 7 .*give it with --cases.*does not take the field maxAttempts/,
    );
    await again("0,1,3", "--skip summarize");
    expect(ownCases()).toEqual(["simulate 7 0 2 0 2 1 1 1 tries=3", "summarize 45.625"]);
    expect((await again("0,1,3", "--cases /dev/null")).stdout).toContain("Your case is gone: summarize 45.625\n");
    expect(ownCases()).toEqual([]);
  });

  test.each([
    ["cannot be read", "simulate 1 0", /cases\.txt, line 3: It has 2 numbers/],
    ["has an unknown field", "simulate 1 0 2 0 2 1 1 1 mtu=1", /cases\.txt, line 3: .*does not take the field mtu/],
    ["crashes the program, at high loss too", "simulate 77 0.9 2 0 2 1 1 1", /cases\.txt, line 3: .*status 3/],
  ])("that %s stops record with its line, and no file is written", async (_, line, message) => {
    const crashing = [...KCP.edits, "const delays", "if (seed === 77n && count === 1) process.exit(3); const delays"];
    const { status, stderr, file } = await recordWith(`mean 1\n\n${line}\n`, crashing);
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
    expect(() => readFileSync(file)).toThrow("ENOENT");
  });
});

// What `record` prints about the recording that it replaces.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { once, recordOf, scratch, starterWith } from "../support.ts";
import { KCP, REGROUPED } from "../zoo/changed.ts";

const SOME = "--depth quick --only state,compare/loss";
const first = once(() => recordOf(starterWith(KCP.edits), KCP.fields, SOME));
const UNCHANGED = ["simulate", "percentile", "mean", "summarize"].map((name) => `${name}: no answer changed.`);

/** The lines of the change, for a program whose source is KCP's after `change`. */
async function changesFor(edits, fields = [], options = "", rename = (text) => text) {
  const file = `${scratch()}/reference.json`;
  cpSync((await first()).file, file);
  const command = starterWith([...KCP.edits, ...edits].map(rename));
  const { status, stdout, stderr } = await recordOf(command, fields, `${SOME} ${options}`, file);
  expect(status, stderr).toBe(0);
  return stdout.match(/(?<=^ {4}).*/gm);
}
const renaming = (text) => text.replaceAll("maxBackoff", "cap").replaceAll("p90", "tail");

describe.concurrent("recording again says", () => {
  test("nothing the first time, and then that no answer changed", async () => {
    expect([(await first()).stdout.includes("earlier"), await changesFor([])]).toEqual([false, UNCHANGED]);
  });

  test("that a field and a result were renamed, and nothing else", async () => {
    expect(await changesFor([], ["cap=64,4,1,0"], "", renaming)).toEqual([
      "The field maxBackoff is renamed to cap.",
      "The result p90 is renamed to tail.",
      ...UNCHANGED,
    ]);
  });

  test("what the changed runs share, and the smallest before and after, where a rename hides a change", async () => {
    const lines = await changesFor(["rttMs / 2", "rttMs / 2 + (maxBackoff === 64)"], ["cap=0,1,4,64"], "", renaming);
    expect(lines[2]).toMatch(/^simulate: \d+ of \d+ answers changed\. All have cap 64\. The smallest:$/);
    expect(lines[3]).toMatch(/^ {2}simulate .* cap=64 /);
    const [, now, before] = /delay of (.*); before, it was (.*)\.$/.exec(lines[4]);
    expect(now - before).toBeCloseTo(1, 9);
  });

  test("that a new field and a new result change nothing while the field is unset", async () => {
    const edits = [
      "= { maxB",
      "= { padMs: 0, maxB",
      "rttMs / 2",
      "rttMs / 2 + arguments[0].padMs",
      "p90: percentile(samples, 90)",
      "p10: percentile(samples, 10)",
    ];
    expect(await changesFor(edits, ["padMs=5,7"])).toEqual([
      expect.stringMatching(/^The field padMs is new/),
      "The result p90 is gone.",
      expect.stringMatching(/^The result p10 is new/),
      ...UNCHANGED,
    ]);
  });

  test("how many requests are newly refused and how many only round otherwise, apart", async () => {
    const lines = await changesFor([
      ...REGROUPED,
      "const delays",
      'if (streams === 2 && count === 3) throw new Error("no"); const delays',
    ]);
    expect(lines.filter((line) => line.startsWith("simulate"))).toEqual([
      expect.stringMatching(
        /^simulate: 2 of \d+ requests are newly refused\. All have (more than one stream|a stream count of 2)/,
      ),
      expect.stringMatching(/^simulate: \d+ of \d+ answers changed by rounding alone\./),
    ]);
  });

  test("which value of a dropped field the changed runs had", async () => {
    const lines = await changesFor(["maxBackoff: 0, ", "", "<= maxBackoff", "<= 0"]);
    expect(lines.slice(0, 3)).toEqual([
      "The field maxBackoff is gone.",
      expect.stringContaining("maxBackoff 4 or 64"),
      expect.stringMatching(/ maxBackoff=(4|64) /),
    ]);
  });

  test("which function the new recording lacks", async () => {
    expect(await changesFor([], [], "--skip mean")).toEqual(UNCHANGED.with(2, "mean: the new recording lacks it."));
  });

  test("nothing of the results, if the new recording lacks the summary", async () => {
    const lacking = UNCHANGED.with(3, "summarize: the new recording lacks it.");
    expect(await changesFor([], [], "--skip summarize")).toEqual(lacking);
  });

  test("a renamed result's new name, if it has changed too", async () => {
    const options = "--depth quick --only compare/samples --skip mean,percentile";
    const { file } = await recordOf(starterWith(KCP.edits), [], options);
    const changed = [...KCP.edits, "samples, 90)", "samples, 90) + (samples.length > 3)"].map(renaming);
    const { stdout } = await recordOf(starterWith(changed), [], options, file);
    expect(stdout).toMatch(/The result p90 is renamed to tail\..*The summary's tail is/s);
  });

  test("how many runs have a value that the adapter no longer takes, and compares the rest", async () => {
    const file = `${scratch()}/reference.json`;
    const command = starterWith(["rttMs / 2", "rttMs / 2 + arguments[0].mtu"]);
    await recordOf(command, ["mtu=1,2"], SOME, file);
    const adapter = readFileSync(command[1], "utf8");
    writeFileSync(
      command[1],
      adapter.replace("reply(line));", '/mtu=2/.test(line) ? "unsupported mtu" : reply(line));'),
    );
    const { stdout } = await recordOf(command, ["mtu=1,3"], SOME, file);
    expect(stdout.match(/simulate: .*/g)).toEqual([
      expect.stringMatching(/no longer takes their values\. All have mtu 2\./),
    ]);
  });

  test("why the runs cannot be compared, and still writes the recording", async () => {
    const needy = [
      "= { maxB",
      "= { window: 0, maxB",
      "rttMs / 2",
      "rttMs / 2 + (arguments[0].window || process.exit(4))",
    ];
    const lines = await changesFor(needy, ["window=1,2"]);
    expect([lines[1], lines[3]]).toEqual([
      expect.stringMatching(/^simulate: cannot be compared/),
      expect.stringContaining("status 4"),
    ]);
  });
});

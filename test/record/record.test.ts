// `holcheck record`, on changed copies of the Node starter. test/slow/changed-go.test.ts records real Go.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkPort } from "../../src/index.ts";
import { misbehaving, NODE_PORT, recordOf, scratch, starterWith } from "../support.ts";
import { build } from "../zoo/build.ts";
import { KCP } from "../zoo/changed.ts";
import { SEED, SENT, SORT } from "../zoo/faulty.ts";

const FEW = "--depth quick --only state,fixtures/guards";
const casesIn = (file) => JSON.parse(readFileSync(file, "utf8")).cases;

describe.concurrent("a recording", () => {
  test("has the same bytes again, in rounds too, and however the fields are spelled and ordered", async () => {
    const command = starterWith(KCP.edits);
    const first = await recordOf(command, KCP.fields, FEW);
    const second = await recordOf(
      command,
      ["max_attempts = 0, 1,", "MaxBackoff=0,1,4,64", "maxattempts=3"],
      `${FEW} --batch`,
    );
    expect(first.stdout).toMatch(/^Recorded \d+ cases.*\n.*maxBackoff=0,1,4,64 maxAttempts=0,1,3\n.*p90\n/);
    expect(readFileSync(second.file, "utf8")).toBe(readFileSync(first.file, "utf8"));
  });

  test("has every two values of two fields together, in runs of up to six messages", async () => {
    const { file } = await recordOf(starterWith(KCP.edits), KCP.fields, "--depth quick --only compare/runs");
    const short = casesIn(file).filter(({ request }) => request.split(" ")[6] <= 6);
    expect(new Set(short.map(({ request }) => request.split(" ").slice(9).join())).size).toBe(4 * 3);
  });

  test("leaves out and counts the requests that the program refuses", async () => {
    const { stdout, file } = await recordOf(misbehaving("erring"), [], `${FEW} --skip simulate`);
    expect(stdout).toMatch(/refused 1 request.*\nrequest: mean\n\| error no samples/);
    expect(casesIn(file).filter(({ request }) => request === "mean")).toEqual([]);
    const { unchecked } = await checkPort(build([]), { reference: file, skip: "simulate" });
    expect(unchecked).toContain("requests that the reference refused as it was recorded: 1");
  });

  test("does not hold a port to leave its samples alone where the reference does not", async () => {
    const sorting = [SORT, "samples.sort((a, b) => a - b)"];
    const verdictBeside = async (edits) => {
      const { file } = await recordOf(starterWith(edits), [], "--only state/samples");
      return (await checkPort(build(sorting), { reference: file, only: "percentile" })).verdict;
    };
    expect([await verdictBeside(sorting), await verdictBeside([])]).toEqual(["exact", "wrong"]);
  });

  test("of a program that does not answer `fields` takes the fields as they are given", async () => {
    const command = starterWith([...KCP.edits, "export const fields", "const fields"]);
    expect((await recordOf(command, KCP.fields, "--depth quick --only state/runs")).status).toBe(0);
  });
});

describe.concurrent("record fails closed, and leaves the file as it was,", () => {
  const changed = (...edits) => starterWith([...KCP.edits, ...edits]);

  test.each([
    [
      "where the program is unseeded",
      () => starterWith([SEED, "Math.random"]),
      [],
      /second start gives another.*request: simulate/,
    ],
    [
      "where its answers depend on the earlier requests",
      () => starterWith([SEED, `(globalThis.one ??= ${SEED})`]),
      [],
      /second start gives another/,
    ],
    ["where a listed field is not given", changed, ["maxBackoff=0,4"], /--field maxAttempts=0,/],
    [
      "where a given field is not listed",
      changed,
      [...KCP.fields, "mtu=1"],
      /not take the field mtu: .*maxBackoff, maxAttempts/,
    ],
    [
      "where a field changes nothing",
      changed,
      ["maxBackoff=0,1", "maxAttempts=0,1"],
      /No answer changes with maxBackoff=0,1/,
    ],
    ["where an old adapter ignores a field", () => NODE_PORT, ["mtu=1,2"], /No answer changes with mtu=1,2/],
    [
      "where it crashes",
      () => starterWith([SENT, `${SENT} if (streams < 1) throw 1;`]),
      [],
      /status 1.*must answer `error`/,
    ],
    ["where it fails as it exits", () => misbehaving("grumpy"), [], /After its last answer.*leak of 8 bytes/],
    ["where it gives a surplus answer", () => misbehaving("farewell"), [], /more answers than/],
    ["where it lacks a function", () => misbehaving("only", "mean"), [], /not support `simulate`.*--skip simulate/],
    ["where it does not start", () => ["holcheck-no-such-program"], [], /was not found/],
    [
      "where a value is always refused",
      () => misbehaving("refusing", "mtu=2"),
      ["mtu=1,2"],
      /No run with mtu=2 .*error no/,
    ],
    [
      "where a function is always refused",
      () => misbehaving("refusing", "summarize"),
      [],
      /every request to summarize/,
    ],
  ])("%s", async (_, command, fields, message) => {
    const file = `${scratch()}/reference.json`;
    writeFileSync(file, "mine");
    const { status, stderr } = await recordOf(command(), fields, FEW, file);
    expect([status, stderr, readFileSync(file, "utf8")]).toEqual([2, expect.stringMatching(/^error: .*\n$/), "mine"]);
    expect(stderr).toMatch(message);
  });

  test("where the selection has nothing to compare", async () => {
    const { stderr, file } = await recordOf(NODE_PORT, [], "--only law");
    expect([stderr, existsSync(file)]).toEqual([expect.stringContaining("no case of simulate"), false]);
  });

  test("where the file cannot be written, before the program starts", async () => {
    const started = `${scratch()}/started`;
    const { stderr } = await recordOf(["touch", started], [], "", "/dev/null/reference.json");
    expect([stderr, existsSync(started)]).toEqual([expect.stringContaining("cannot be written"), false]);
  });
});

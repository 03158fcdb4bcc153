// `holcheck record`, on changed copies of the Node starter. test/slow/changed-go.test.ts records real Go.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkPort } from "../../src/index.ts";
import { BIN, misbehaving, NODE_PORT, recordOf, STORED_RECORDING, scratch, starterWith } from "../support.ts";
import { build } from "../zoo/build.ts";
import { KCP, MODES } from "../zoo/changed.ts";
import { SEED, SENT, SORT, STREAM } from "../zoo/faulty.ts";

const FEW = "--depth quick --only state,fixtures/guards";
const RUNS = "--depth quick --only compare/runs";
const EARLIER = '{"schema":2,"kind":"holcheck recording","source":{"depth":"quick","fields":{},"cases":0},"cases":[]}';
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

  test("has every setting of three fields, in runs of up to six messages, and only ordinary times", async () => {
    const { file } = await recordOf(
      starterWith(MODES.edits),
      MODES.fields,
      "--depth quick --only compare/runs,*/times",
    );
    const runs = casesIn(file).map(({ request }) => request.split(" "));
    const short = runs.filter((words) => words[6] <= 6);
    expect(new Set(short.map((words) => words.slice(9).join())).size).toBe(2 * 2 * 3);
    const times = runs.flatMap((words) => [words[3], words[4], words[7]]).filter((time) => time > 0);
    expect(times.filter((time) => time < 0.01 || time > 60_000)).toEqual([]);
  });

  test("stores a long list as one line, and so catches a percentile of the last 256 samples", async () => {
    const { file } = await recordOf(NODE_PORT, [], "--depth quick --only compare/sample-counts --skip mean,summarize");
    expect(casesIn(file)).toContainEqual(
      expect.objectContaining({
        request: "percentile 99.99",
        samplesFrom: expect.stringMatching(/^simulate .* 8200 /),
      }),
    );
    const verdictOf = async (edits) => (await checkPort(build(edits), { reference: file, only: "percentile" })).verdict;
    expect(await verdictOf([])).toBe("exact");
    expect(await verdictOf([SORT, "Float64Array.from(samples.slice(-256)).sort()"])).toBe("wrong");
  });

  test("holds a port to refuse what the program refuses, in any words, and not by a crash", async () => {
    const refusing = (how) => ["const delays", `if (streams < 1) ${how}; const delays`];
    const { stdout, file } = await recordOf(starterWith(refusing('throw new Error("no")')), [], FEW);
    expect(stdout).toMatch(/refused \d+ requests.*\nrequest: simulate.*\n\| error Error: no /);
    const check = (port) => checkPort(port, { reference: file, only: "simulate" });
    expect((await check(build(refusing("throw 5")))).verdict).toBe("exact");
    expect((await check(build([]))).findings).toMatchObject([
      { verdict: "wrong", message: expect.stringMatching(/refuses this request.* have streams below 1/) },
    ]);
    expect((await check({ command: starterWith(refusing("process.exit(1)")) })).findings).toMatchObject([
      { verdict: "wrong", message: expect.stringContaining("must answer `error`") },
    ]);
  });

  test("is made again with the values of the one that it replaces, unless others are given", async () => {
    const file = `${scratch()}/reference.json`;
    cpSync(STORED_RECORDING, file);
    const again = (fields, edits = KCP.edits) => recordOf(starterWith(edits), fields, FEW, file);
    expect((await again([])).stdout).toContain("maxBackoff=0,1,4,64 maxAttempts=0,1,3\n");
    expect((await again(["max_attempts=0,2"])).stdout).toContain("maxBackoff=0,1,4,64 maxAttempts=0,2\n");
    expect((await again(MODES.fields.slice(0, 2), MODES.edits)).stdout).toMatch(
      /mode="normal","fast" backoff=\[\],\[1,2,4\] maxAttempts=0,2\n.*The field maxBackoff is gone/s,
    );
  });

  test("has runs with each invalid value, which are kept when it is made again", async () => {
    const file = `${scratch()}/reference.json`;
    const validating = [...KCP.edits, "const delays", 'if (maxBackoff < 0) throw new Error("no"); const delays'];
    const again = (fields, options = "", edits = validating) =>
      recordOf(starterWith(edits), fields, `--depth quick --only state/runs ${options}`, file);
    await again(KCP.fields, "--invalid max_backoff=-1,-2");
    expect((await again([])).stdout).toMatch(/Invalid values: maxBackoff=-1,-2\n.*refused 12 requests/s);
    const verdictOf = async (edits) => (await checkPort(build(edits), { reference: file, only: "simulate" })).verdict;
    const lenient = [...validating, "maxBackoff < 0", "maxBackoff < -1"];
    expect([await verdictOf(validating), await verdictOf(lenient)]).toEqual(["exact", "wrong"]);
    expect((await again([], "", lenient)).stderr).toMatch(/maxBackoff=-1 is given as invalid, but the program answers/);
    expect((await again(["maxBackoff=-1,4"], "", lenient)).stdout).toContain("Invalid values: maxBackoff=-2\n");
  });

  test("has a longest run for each value, and the run that shows a field to have an effect", async () => {
    const rare = ["rttMs / 2", "rttMs / 2 + (on && count === 304 ? 1 : 0)", "intervalMs }", "intervalMs, on }"];
    for (const values of ["on=0,1", "on=1,0"]) {
      const { file } = await recordOf(starterWith(rare), [values], "--depth quick --only compare/counts");
      const settingsOf = (pattern) =>
        casesIn(file).flatMap(({ request }) => (pattern.test(request) ? [request.split("on=")[1]] : []));
      const settings = [/ 8202 50 1 /, / 8202 50 3 /, / 304 /].map((pattern) => settingsOf(pattern).sort());
      expect(settings).toEqual(Array(3).fill(["0", "1"]));
    }
  });

  test.each([
    ["is off", "!on"],
    ["is on", "on"],
  ])("shows a message counter that wraps only while a feature %s, whatever the seed", async (_, when) => {
    const edits = ["rttMs / 2", "rttMs / 2 + on", "intervalMs }", "intervalMs, on }"];
    const port = build([...edits, STREAM, `(${when} ? i % 8192 : i) % Math.max(streams, 1)`]);
    for (const seed of [1, 2, 3]) {
      const options = `--depth quick --only compare/counts --seed ${seed}`;
      const { file } = await recordOf(starterWith(edits), ["on=0,1"], options);
      expect((await checkPort(port, { reference: file, only: "simulate" })).verdict).toBe("wrong");
    }
  });

  test("of a program that rounds its answers on purpose is made, and of one that prints too few digits is not", async () => {
    const inMicroseconds = ["delivery - sent", "Math.trunc(1000 * (delivery - sent)) / 1000"];
    expect((await recordOf(starterWith(inMicroseconds), [], "--only state/runs")).status).toBe(0);
    expect((await recordOf(misbehaving("six-digits"), [], FEW)).stderr).toContain("shortens numbers");
  });

  test("has other everyday runs on another seed, which it gives, and long ones beyond the default number", async () => {
    const search = (options) => recordOf(NODE_PORT, [], `--depth quick --only compare/runs ${options}`);
    const [random, usual] = [await search("--seed random --runs 140"), await search("")];
    const [again] = /--seed \d+ --runs 140/.exec(random.stdout);
    expect(readFileSync((await search(again)).file, "utf8")).toBe(readFileSync(random.file, "utf8"));
    expect(`--seed ${JSON.parse(readFileSync(random.file, "utf8")).source.seed} --runs 140`).toBe(again);
    const known = new Set(casesIn(usual.file).map(({ request }) => request));
    const added = casesIn(random.file).filter(({ request }) => !known.has(request));
    const wide = added.filter(({ request }) => Math.abs(request.split(" ")[1]) > 2 ** 32);
    expect([added.length, wide.length, added.filter(({ length }) => length === 8202).length]).toEqual([140, 28, 2]);
  });

  test("of many runs is made of a program that queues its answers, as console.log does on a full pipe", async () => {
    const { status, stderr, stdout } = await recordOf(misbehaving("backlogged"), [], `${RUNS} --runs 2000`);
    expect([status, stderr]).toEqual([0, ""]);
    expect(stdout).not.toContain("Warning");
  });

  test("keeps to an hour for each time at depth deep", async () => {
    const { file } = await recordOf(NODE_PORT, [], "--depth deep --only compare/times");
    const times = casesIn(file).flatMap(({ request }) => [3, 4, 7].map((i) => Number(request.split(" ")[i])));
    expect([Math.max(...times) > 60_000, Math.max(...times) <= 3_600_000]).toEqual([true, true]);
  });

  test("holds results of any kind, from a command and from functions alike", async () => {
    const results = `playable: samples.length > 2, grade: "needs work", p90: samples[3], share: 0 / 0, by: new Map([["a b", 1n]]),
      halves: Float64Array.of(0.5, 1 / 0), prototype: [{ upTo: 50 }], mean: mean`;
    const edits = ["mean: mean", results];
    const { file, stdout } = await recordOf(starterWith(edits), [], "--only state/samples");
    expect(stdout).toContain("Further results of a summary: by grade halves p90 playable prototype share\n");
    const verdictOf = async (...more) =>
      (await checkPort(build([...edits, ...more]), { reference: file, skip: "simulate" })).verdict;
    const slips = [
      ["> 2", "> 1"],
      ["needs work", "needs-work"],
      ["[3]", "[2]"],
      ["1n", "2n"],
      ["1 / 0", "1"],
      ["50 }", "5 }"],
    ];
    expect(await verdictOf()).toBe("exact");
    for (const slip of slips) expect(await verdictOf(...slip), slip.join()).toBe("wrong");
    expect(await verdictOf("grade:", "p95: -1, grade:")).toBe("unchecked");
  });

  test("holds a run with more delays than its count", async () => {
    const echoing = ["return delays;", "return delays.concat(delays);"];
    const { file } = await recordOf(starterWith(echoing), [], "--only state/runs");
    const verdictOf = async (edits) =>
      (await checkPort(build(edits), { reference: file, only: "simulate", allow: "changes-input" })).verdict;
    expect([await verdictOf(echoing), await verdictOf([])]).toEqual(["exact", "wrong"]);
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
    ["where a listed field is not given", changed, ["maxBackoff=0,4"], /--field maxAttempts=0,\.\.\.$/m],
    [
      "where the default of such a field is text, which the hint keeps from the shell",
      () => changed("maxBackoff: 0", 'mode: "", maxBackoff: 0'),
      KCP.fields,
      /--field '?mode=('?)""\1,\.\.\./,
    ],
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
      () => starterWith([SENT, `${SENT} if (streams < 1) process.exit(1);`]),
      [],
      /status 1.*must answer `error`/,
    ],
    ["where it fails as it exits", () => misbehaving("grumpy"), [], /After its last answer.*leak of 8 bytes/],
    ["where it gives a surplus answer", () => misbehaving("farewell"), [], /more answers than/],
    ["where it answers one request twice", () => misbehaving("twice-once"), [], /more answers than/],
    ["where it lacks a function", () => misbehaving("only", "mean"), [], /not support `simulate`.*--skip simulate/],
    [
      "where a field's name is not ASCII",
      () => changed("maxBackoff: 0", "größe: 0"),
      KCP.fields,
      /cannot carry\. Rename it\..*größe/,
    ],
    [
      "where a struct has a member that no value sets",
      () => changed("maxBackoff: 0", "steps: [{ at: 0, wait: 0 }], maxBackoff: 0"),
      [...KCP.fields, 'steps=[],[{"at":1}]'],
      /No value sets the member steps\.wait/,
    ],
    [
      "where a result is an integer beyond 2^53",
      () => misbehaving("checksum"),
      [],
      /summary's sum has an integer beyond 2\^53/,
    ],
    ["where it does not start", () => ["holcheck-no-such-program"], [], /was not found/],
    [
      "where a value is always refused",
      () => misbehaving("refusing", "mtu=2"),
      ["mtu=1,2"],
      /No run with mtu=2 .*--invalid.*error no/,
    ],
    [
      "where a function is always refused",
      () => misbehaving("refusing", "summarize"),
      [],
      /every request to summarize/,
    ],
  ])("%s", async (_, command, fields, message) => {
    const file = `${scratch()}/reference.json`;
    writeFileSync(file, EARLIER);
    const { status, stderr } = await recordOf(command(), fields, FEW, file);
    expect([status, stderr, readFileSync(file, "utf8")]).toEqual([2, expect.stringMatching(/^error: .*\n$/), EARLIER]);
    expect(stderr).toMatch(message);
  });

  test.each([
    ["package.json", '{ "name": "mine" }', /not a file that `holcheck record` wrote/],
    ["a recording of a later holcheck", EARLIER.replace('"schema":2', '"schema":5'), /needs a later holcheck/],
    ["text", "mine", /is not JSON/],
  ])("where the file is %s", async (_, text, message) => {
    const file = `${scratch()}/mine.json`;
    writeFileSync(file, text);
    const { status, stderr } = await recordOf(NODE_PORT, [], FEW, file);
    expect([status, stderr, readFileSync(file, "utf8")]).toEqual([2, expect.stringMatching(message), text]);
  });

  test("where the write is cut short", () => {
    const folder = scratch();
    writeFileSync(`${folder}/r.json`, EARLIER);
    const script = `ulimit -f 4; node ${BIN} record r.json ${FEW} -- ${NODE_PORT.join(" ")}`;
    const { status, stderr } = spawnSync("sh", ["-c", script], { cwd: folder, encoding: "utf8" });
    expect([status, stderr]).toEqual([2, expect.stringContaining("cannot be written")]);
    expect([readdirSync(folder), readFileSync(`${folder}/r.json`, "utf8")]).toEqual([["r.json"], EARLIER]);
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

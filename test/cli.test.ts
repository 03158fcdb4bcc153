import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { recorded } from "../fixtures/load.ts";
import { BIN, cli, misbehaving, NODE_PORT, ROOT, scratch } from "./support.ts";

const rows = async (options) => JSON.parse((await cli(["simulate", "--format", "json", ...options])).stdout);

describe("holcheck simulate", () => {
  test("gives the numbers that Go gives for the book's table", async () => {
    const expected = [0.05, 0.2].flatMap((lossRate) =>
      [1, 4, 16, 600].map((streams) => {
        const [p50, p99, max, mean] = recorded("book", `loss ${lossRate}, streams ${streams}: summary`);
        const [p90] = recorded("book", `loss ${lossRate}, streams ${streams}: P90`);
        return { seed: "42", lossRate, streams, p50, p90, p99, max, mean };
      }),
    );
    expect(await rows([])).toMatchObject(expected);
    expect((await cli("simulate")).stdout).toContain("      1  36.7  120.1  159.3  277.2  51.2\n");
  });

  test("writes the same as CSV", async () => {
    const [header, first] = (await cli("simulate --format csv")).stdout.split("\n");
    const [row] = await rows([]);
    expect([header, first]).toEqual([Object.keys(row).join(), Object.values(row).join()]);
  });

  test.each([
    ["--loss", "lossRate", 0.07, ["7%", "7 %", "0.07", ".07", "7e-2", "７％", " 7%\u00a0", "7%,"]],
    ["--rtt", "rttMs", 60, ["60", "60ms", "60 MS", "0.06s", "60000us", "60000µs", "+60."]],
    ["--interval", "intervalMs", 20, ["20ms", "50Hz"]],
    ["--jitter", "jitterMs", -5, ["-5", "−5ms"]],
    ["--rto-factor", "rtoFactor", 1.5, ["1.5", "1.5x", "1.5×"]],
    ["--count", "count", 2000, ["2000", "2k", "2e3", "2,000", "2_000", "2 000"]],
    ["--seed", "seed", "9223372036854775807", ["9223372036854775807", "0x7FFFFFFFFFFFFFFF"]],
  ])("reads %s as people type it", async (option, field, value, spellings) => {
    for (const spelling of spellings) expect((await rows([`${option}=${spelling}`]))[0][field]).toBe(value);
  });

  test("gives a row for every combination of the lists", async () => {
    const table = await rows(["--loss", "1%, 5%", "--streams", "1,4", "--streams", "16", "--rtt", "30,60"]);
    expect(new Set(table.map(({ lossRate, streams, rttMs }) => `${lossRate} ${streams} ${rttMs}`)).size).toBe(12);
  });

  test("plots the book's picture as it stands in the docs", async () => {
    const file = `${scratch()}/book.svg`;
    await cli(["simulate", "--plot", file]);
    expect(readFileSync(file, "utf8")).toBe(readFileSync(`${ROOT}/docs/book.svg`, "utf8"));
  });

  test("plots a run in which every delay is 0", async () => {
    const file = `${scratch()}/flat.svg`;
    await cli(["simulate", "--plot", file, "--rtt", "0", "--jitter", "0", "--count", "1"]);
    expect(readFileSync(file, "utf8")).not.toMatch(/NaN|Infinity/);
  });

  test("takes a closed pipe calmly, and puts no colour in one", () => {
    const seeds = Array.from({ length: 500 }, (_, i) => i + 10).join();
    const piped = spawnSync("bash", ["-c", `set -o pipefail; node ${BIN} simulate --seed ${seeds} | head -1`], {
      encoding: "utf8",
    });
    expect(piped).toMatchObject({ status: 0, stderr: "" });
    const env = { ...process.env, CI: "true" };
    expect(
      spawnSync("node", [BIN, "check", "--only", "state/samples", "--", ...NODE_PORT], { env, encoding: "utf8" })
        .stdout,
    ).toMatch(/^exact/);
  });
});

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

describe("holcheck check", () => {
  test.each([
    [0, "exact", ["--", ...NODE_PORT]],
    [1, "wrong", ["--", ...misbehaving("erring")]],
    [2, "unchecked", ["--", ...misbehaving("comma")]],
  ])("exits with %d for %s, and writes every report", async (status, verdict, command) => {
    const files = ["r.json", "r.xml", "r.md"].map((name) => `${scratch()}/${name}`);
    const result = await cli([
      "check",
      "--only",
      "fixtures/guards",
      ...files.flatMap((file) => ["--report", file]),
      ...command,
    ]);
    expect(result).toMatchObject({ status, stderr: "", stdout: expect.stringMatching(`^${verdict} \\(incomplete`) });
    for (const file of files) expect(readFileSync(file, "utf8")).toContain(verdict);
  });

  test("shows progress and colour on a terminal", async () => {
    const { stdout, stderr } = await cli(["check", "--only", "law/mean", "--timeout", "1min", "--", ...NODE_PORT], {
      tty: true,
    });
    expect(stderr).toContain("law/mean (2 of 2)");
    expect(stdout).toContain("\u001b[32mthe laws hold");
  });

  test("reports the random seed that it took", async () => {
    const seed = async () =>
      JSON.parse(
        (await cli(["check", "--only", "law/mean", "--seed", "random", "--format", "json", "--", ...NODE_PORT])).stdout,
      ).seed;
    expect(await seed()).not.toBe(await seed());
  });

  test("lists the checks that a selection names", async () => {
    expect((await cli("check --list --only fixtures/ties")).stdout).toMatch(
      /^protocol\/conversation .*\nfixtures\/ties .*\n$/,
    );
  });

  test("refuses a report that it cannot write before it starts the port", async () => {
    const folder = scratch();
    writeFileSync(`${folder}/file`, "");
    const { status, stderr } = await cli([
      "check",
      "--report",
      `${folder}/file/r.xml`,
      "--",
      "touch",
      `${folder}/started`,
    ]);
    expect([status, stderr, existsSync(`${folder}/started`)]).toEqual([
      2,
      expect.stringContaining("cannot be written"),
      false,
    ]);
  });
});

describe("holcheck init", () => {
  test("writes the Node port of the repository, table and all", async () => {
    const folder = scratch();
    expect((await cli(["init", "JavaScript", folder])).stdout).toContain(
      `holcheck check -- node ${folder}/adapter.mjs`,
    );
    expect(readdirSync(folder)).toEqual(readdirSync(`${ROOT}/ports/node`));
    for (const name of readdirSync(folder)) {
      expect(readFileSync(`${folder}/${name}`, "utf8")).toBe(readFileSync(`${ROOT}/ports/node/${name}`, "utf8"));
    }
  });

  test("writes nothing where one file is in the way", async () => {
    const folder = scratch();
    writeFileSync(`${folder}/model.py`, "mine");
    expect(await cli(["init", "python", folder])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("model.py"),
    });
    expect([readdirSync(folder), readFileSync(`${folder}/model.py`, "utf8")]).toEqual([["model.py"], "mine"]);
  });

  test.each(["vitest.config.ts", "vite.config.js"])(
    "leaves a tsconfig and a %s alone, and says what to add",
    async (own) => {
      const folder = scratch();
      for (const name of ["tsconfig.json", own]) writeFileSync(`${folder}/${name}`, "mine");
      const { status, stdout } = await cli(["init", "typescript", folder]);
      expect([status, stdout]).toEqual([
        0,
        expect.stringMatching(`bundler(.|\n)*Your ${own} was left.*\n.*coverage: `),
      ]);
      const others = readdirSync(folder).filter((name) => readFileSync(`${folder}/${name}`, "utf8") !== "mine");
      expect(others).toEqual(["go-random.ts", "model.test.ts", "model.ts", "seed-table.ts"]);
    },
  );

  test("points the Go adapter at the module's own kcp package, or says to", async () => {
    const folder = scratch();
    expect((await cli(["init", "go", `${folder}/alone`])).stdout).toContain("First change the import");
    mkdirSync(`${folder}/internal/kcp`, { recursive: true });
    writeFileSync(`${folder}/go.mod`, "module example.com/mmo\n");
    await cli(["init", "go", `${folder}/cmd/adapter`]);
    expect(readFileSync(`${folder}/cmd/adapter/main.go`, "utf8")).toContain('"example.com/mmo/internal/kcp"');
  });
});

test.each([
  ["simulate --loss 5", /--loss.*Did you mean 5%\?/],
  ["simulate --loss 100%", /--loss.*Did you mean 99%\?/],
  ["simulate --loss -5%", /--loss.*Did you mean 5%\?/],
  ["simulate --loss 0,05", /--loss.*write 0\.05;/],
  ["simulate --loss 2,5%", /--loss.*write 2\.5%;/],
  ["simulate --loss 0.1,0.5,1%", /--loss.*whether 0\.1 means 0\.1%/],
  ["simulate --interval 30,60Hz", /--interval.*whether 30 means 30hz/],
  ["simulate --loss lots", /--loss.*like 5% or 0\.05/],
  ["simulate --loss ,", /--loss.*needs a value/],
  ["simulate --loss 99.999999%", /lossRate.*attempts/],
  ["simulate --interval 33,3", /--interval.*write 33\.3;/],
  ["simulate --interval 0Hz", /--interval.*above 0/],
  ["simulate --rtt -60", /--rtt.*Did you mean 60\?/],
  ["simulate --rtt 60%", /--rtt.*60ms/],
  ["simulate --streams 1,000", /--streams.*write 1000;/],
  ["simulate --streams 1.5", /--streams.*whole number/],
  ["simulate --count 1.000", /--count.*Did you mean 1000\?/],
  ["simulate --count 1e9", /--count.*whole number/],
  ["simulate --seed 1e30", /--seed.*whole number/],
  ["simulate --seed 9223372036854775808", /--seed.*64-bit/],
  ["simulate --plot out.png", /--plot.*out\.svg/],
  ["simulate --plot out.svg --streams 1,2,3,4,5,6,7,8,9", /--plot has room/],
  [
    `simulate ${["seed", "rtt", "jitter", "interval"].map((name) => `--${name} 1,2,3,4,5,6,7,8,9`).join(" ")}`,
    /more than 10000 rows/,
  ],
  ["simulate --los 5%", /Did you mean --loss\?/],
  ["simulat", /Did you mean simulate\?/],
  ["timeline --count 1000", /--count.*1 to 200/],
  ["check", /command after --/],
  ["check --seed 9007199254740993 -- true", /--seed.*too large/],
  ["check --timeout 0 -- true", /--timeout.*above 0/],
  ["check --only laws -- true", /matches no check/],
  ["check --report out.txt -- true", /\.json, \.xml or \.md/],
  ["check python3 -u adapter.py", /unknown option '-u'.*put -- in front/],
  ["check --only law, state -- true", /"state" stands before --.*no spaces/],
  ["simulate --loss 1%, 5%", /list with no spaces/],
  ["check --replay none.json -- true", /none\.json cannot be replayed/],
  ["init cobol here", /typescript, csharp, java, lua, godot, node, python, cpp, rust, go/],
])("holcheck %s is one line of error", async (line, message) => {
  const { status, stdout, stderr } = await cli(line);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(/^error: .*\n$/);
  expect(stderr).toMatch(message);
});

test("under npx, a printed command names each package that npx was given", () => {
  const folder = scratch();
  mkdirSync(`${folder}/_npx`);
  symlinkSync(BIN, `${folder}/_npx/holcheck`);
  const env = { ...process.env, npm_command: "exec", npm_config_package: "tsx\n\n./holcheck.tgz" };
  const init = (language) =>
    spawnSync("node", [`${folder}/_npx/holcheck`, "init", language, scratch()], { env, encoding: "utf8" }).stdout;
  expect(init("node")).toContain("npx --yes --package tsx --package ./holcheck.tgz holcheck check");
  expect(init("typescript")).toContain("npm install --save-dev ./holcheck.tgz vitest");
});

test("help is no error, but no command is", async () => {
  expect(await cli("--help")).toMatchObject({ status: 0, stdout: expect.stringContaining("timeline") });
  expect(await cli("")).toMatchObject({ status: 2, stderr: expect.stringContaining("timeline") });
});

// Reports, as an XML parser, a Markdown renderer and a shell read them.
import { execSync, spawnSync } from "node:child_process";
import { lstatSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { SaxesParser } from "saxes";
import { beforeAll, describe, expect, test } from "vitest";
import { holds } from "../properties/settings.ts";
import { checkPort, formatReport } from "../src/index.ts";
import { FUNCTION_NAMES } from "../src/model/functions.ts";
import { Tail } from "../src/port/text.ts";
import { findingLines } from "../src/report/finding-lines.ts";
import { render } from "../src/report/formats.ts";
import { SHELLS } from "../src/report/shell.ts";
import { messageTable } from "../src/report/table.ts";
import { findingsBehind } from "../src/report/wording.ts";
import { BIN, cli, misbehaving, NODE_PORT, ROOT, scratch, starterWith } from "./support.ts";
import { build, checkEdited, KINDS, QUICK } from "./zoo/build.ts";
import { ARRIVAL, DELIVERY, STREAM } from "./zoo/faulty.ts";

const STYLE = { colour: false, caller: "command line", holcheck: `node ${BIN}` };

const OPTIONS = { seed: 1, runs: 100, depth: "normal", allowed: [], functions: FUNCTION_NAMES };

function elementsOf(xml) {
  const elements = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => elements.push({ tag: name, ...attributes }));
  parser.write(xml).close();
  return elements;
}

describe("of a port that prints escape codes, markup and CI commands as it crashes", () => {
  let report = {};
  beforeAll(async () => {
    report = await checkPort(
      { command: misbehaving("crashing", "<b>\n```\n# x") },
      { only: ["fixtures/guards", "law/mean"] },
    );
  });

  test.each(["text", "junit", "markdown", "json"])(
    "%s keeps them as text, and says that the run is incomplete",
    async (format) => {
      const text = render(report, format, STYLE);
      expect(text).toContain("panic");
      expect(text.replaceAll("\n", "")).not.toMatch(/\p{Cc}|##\[/u);
      expect(text).not.toMatch(/^\s*::/m);
      expect(text).toMatch(/incomplete|"complete": false/);
    },
  );

  test("JUnit is well formed, with a case for each check and true counts", async () => {
    const elements = elementsOf(render(report, "junit", STYLE));
    const skipped = String(report.checks.length - 3);
    expect(elements[1]).toMatchObject({
      tag: "testsuite",
      tests: String(report.checks.length),
      failures: "1",
      errors: "0",
      skipped,
    });
    expect(elements.find(({ tag }) => tag === "failure")).toMatchObject({
      type: "wrong",
      message: expect.stringContaining("no-samples"),
    });
  });

  test("Markdown holds them in one code block", async () => {
    const html = new MarkdownIt({ html: true }).render(render(report, "markdown", STYLE));
    expect(html.match(/<pre>/g)).toHaveLength(1);
    expect(html).toMatch(/<pre>[^<]*<code[^<]*panic[^<]*::error[^<]*<\/code>/);
    expect(html).not.toMatch(/<b>|<h1>/);
  });

  test("every format keeps any text of a port, or of its command, as text", () => {
    const pieces = fc.constantFrom(
      "]]>",
      "<![CDATA[",
      "&amp;",
      "&",
      "<b>",
      '"',
      "\n",
      "\r",
      "```",
      "~~~",
      "::error::",
      "##[x]",
      "\u001b[2J",
      "\0",
      "\ud800",
      "\uffff",
    );
    const texts = fc.array(fc.oneof(pieces, fc.string({ unit: "binary", maxLength: 4 }))).map((all) => all.join(""));
    return holds(
      texts,
      (text) => {
        const output = `${new Tail().add(`panic ${text}`)}`;
        const hostile = { ...report, command: ["port", text], findings: [{ ...report.findings[0], output }] };
        const [plain, junit, markdown, json] = ["text", "junit", "markdown", "json"].map((format) =>
          formatReport(hostile, format),
        );
        expect(JSON.parse(json)).toEqual(hostile);
        for (const one of [plain, junit, markdown]) expect(one.replace(/[\n\t]/g, "")).not.toMatch(/\p{C}|##\w*\[/u);
        expect(plain).not.toMatch(/^\s*::/m);
        let read = "";
        const parser = new SaxesParser();
        parser.on("text", (part) => (read += part));
        parser.write(junit).close();
        for (const line of output.split("\n")) expect(read).toContain(`| ${line}`);
        const html = new MarkdownIt({ html: true }).render(markdown);
        expect([html.match(/<pre>/g).length, html.includes("<b>")]).toEqual([1, false]);
      },
      0.3,
    );
  });

  test("JUnit has times and reasons, and only the attributes that Jenkins's schema allows", () => {
    const elements = elementsOf(render(report, "junit", STYLE));
    const attributes = (name) => Object.keys(elements.find(({ tag }) => tag === name)).join(" ");
    expect(["testsuites", "testsuite", "testcase", "skipped"].map(attributes)).toEqual([
      "tag tests failures errors time",
      "tag name tests failures errors time skipped",
      "tag classname name time",
      "tag message",
    ]);
    expect(elements[0].time).toMatch(/^(?!0\.000)\d+\.\d{3}$/);
  });
});

test("an unchecked run is an error in JUnit", async () => {
  const report = await checkPort({ command: ["holcheck-no-such-program"] });
  const errors = String(report.checks.length);
  expect(elementsOf(render(report, "junit", STYLE))[1]).toMatchObject({ errors, failures: "0" });
});

test("a passing run prints a few lines, and a failing one says what the reference is and where to read on", async () => {
  expect(formatReport(await checkPort(build([]), QUICK), "text").split("\n").length).toBeLessThanOrEqual(7);
  const text = formatReport(await checkPort(build([DELIVERY, "arrival"]), QUICK), "text");
  const [finding, footer] = text.split("No fault seen in");
  expect(footer).toMatch(/The reference is hol\.go.*docs\/findings\.md/s);
  expect(footer.length).toBeLessThan(finding.length);
});

test("Markdown has a table of the cases that reached each branch", async () => {
  const markdown = formatReport(await checkPort(build([]), { only: "compare/sample-guards" }), "markdown");
  expect(markdown).toContain("| percentile of no samples | 5 |");
  expect(markdown).toContain("| blocked | 0 |");
});

test("a failing run is a table in text and in Markdown, beside the parts with no fault and those that are hidden", async () => {
  const report = await checkPort(build(["+= timeout", "+= timeout + 1"]), { ...QUICK, skip: "mean" });
  const text = formatReport(report, "text");
  expect(text).toMatch(/message +stream +sent +lost +arrives +delivered +delay +the port's\n.* <\n/);
  expect(text).toMatch(/^No fault seen in: generator, trip, jitter, percentile, summary\.\nHidden .*: delivery\.$/m);
  expect(new MarkdownIt().render(formatReport(report, "markdown"))).toMatch(/<th[^>]*>the port's<\/th>/);
});

test("rounding in a table never changes a whole digit", () => {
  const row = { message: 1, stream: 0, sent: 1, lost: 0, arrives: 2.9999999999, delivered: 1 / 3, wrong: true };
  expect(messageTable({ messages: [{ ...row, delay: 1, actual: 2 ** 32 }] })[1].join(" ")).toBe(
    "1 0 1 0 2.9999999999 0.3333333 1 4294967296 <",
  );
});

test("the headline of a port that is close says nothing of draws", async () => {
  const port = build(["/ 100) * sorted.length", "/ 100) * sorted.length - 1e-9"]);
  const [headline] = formatReport(await checkPort(port, { ...QUICK, skip: "simulate" })).split("\n");
  expect(headline).toMatch(/^close (?!.*draw)/);
});

test("a failed check points to the finding on its own function", async () => {
  const edits = ["/ 100) * sorted.length", "/ 100) * sorted.length - 1e-9"];
  const report = await checkEdited(edits, KINDS["its own generator"], { ...QUICK, require: "exact" });
  const partsBehind = (id) => findingsBehind(id, report).findings.map(({ part }) => part);
  expect(["compare/ranks", "compare/runs"].map(partsBehind)).toEqual([["percentile"], ["generator"]]);
});

const STORED = ["0.1.0", "0.2.0"].flatMap((version) =>
  ["text", "junit", "markdown", "json"].map((format) => [version, format]),
);

test.each(STORED)("a report that %s stored is given whole as %s", (version, format) => {
  const stored = JSON.parse(readFileSync(`${ROOT}/test/stored/report-${version}.json`, "utf8"));
  const text = formatReport(stored, format);
  for (const { cause, requests } of stored.findings) expect(text).toMatch(new RegExp(`${cause}.*${requests[0]}`, "s"));
  expect(text).not.toContain("undefined");
});

test("on Windows a finding's command needs nothing but cmd.exe and Node", () => {
  const finding = {
    check: "compare/runs",
    requests: ["random 1 2", "mean 1"],
    offset: 0,
    expected: [],
    actual: [1],
    messages: [],
  };
  const report = { ...OPTIONS, command: ["./my port/port.exe", "100%"] };
  expect(findingLines(finding, report, STYLE, SHELLS.windows).at(-1)).toBe(
    `run       node -p "'random 1 2\\nmean 1'" | ".\\my port\\port.exe" "100"^%""`,
  );
  expect(findingLines({ ...finding, offset: 9 }, report, STYLE, SHELLS.windows).at(-1)).toContain(" check --only");
});

describe("a finding whose request is too long to show", () => {
  const finding = {
    check: "compare/samples",
    requests: [`mean${" 1".repeat(300)}`],
    offset: 0,
    expected: [],
    actual: [],
    messages: [],
  };
  const report = { ...OPTIONS, command: ["port"], functions: ["simulate", "mean", "summarize"] };

  test("points to a JSON report only where one is written", () => {
    expect(findingLines(finding, report, STYLE)[0]).toContain("--report holcheck.json writes them whole");
    expect(findingLines(finding, report, { ...STYLE, jsonFile: "r.json" })[0]).toContain("given whole in r.json");
  });

  test("has a command that still skips what was skipped", () => {
    expect(findingLines(finding, report, STYLE)[1]).toContain("--only compare/samples --skip percentile");
  });
});

describe("a report file", () => {
  const FEW = ["check", "--only", "state/samples"];

  test("says unchecked from the start of the next run, and is replaced through a symbolic link", async () => {
    const folder = scratch();
    const [link, target] = [`${folder}/link.json`, `${folder}/target.json`];
    symlinkSync(target, link);
    const verdicts = [];
    const onProgress = () => verdicts.push(JSON.parse(readFileSync(target, "utf8")).verdict);
    for (const _ of [1, 2]) await checkPort(build([]), { only: "state/samples", report: link, onProgress });
    expect([...new Set(verdicts)]).toEqual(["unchecked"]);
    expect([lstatSync(link).isSymbolicLink(), JSON.parse(readFileSync(target, "utf8")).verdict]).toEqual([
      true,
      "exact",
    ]);
  });

  test("that can no longer be written costs one line and status 2, but not the verdict or the other files", async () => {
    const [gone, kept] = [scratch(), scratch()];
    const port = ["sh", "-c", `rm -r ${gone}; exec "$@"`, "sh", ...NODE_PORT];
    const result = await cli([...FEW, "--report", `${gone}/r.json`, "--report", `${kept}/r.md`, "--", ...port]);
    expect(result).toMatchObject({
      status: 2,
      stdout: expect.stringMatching(/^exact/),
      stderr: expect.stringMatching(/^error: .*r\.json cannot be written.*\n$/),
    });
    expect(readFileSync(`${kept}/r.md`, "utf8")).toContain("**exact**");
  });

  test.runIf(process.platform === "linux")(
    "is written though stdout is full, which costs one line and status 2",
    () => {
      const path = `${scratch()}/r.json`;
      const line = `node ${BIN} ${FEW.join(" ")} --report ${path} -- ${NODE_PORT.join(" ")} > /dev/full`;
      const { status, stderr } = spawnSync("sh", ["-c", line], { encoding: "utf8" });
      expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: stdout cannot be written.*\n$/)]);
      expect(JSON.parse(readFileSync(path, "utf8")).verdict).toBe("exact");
    },
  );

  test("that is cut short costs status 2, and leaves no pass behind", () => {
    const path = `${scratch()}/r.json`;
    const line = `node ${BIN} ${FEW.join(" ")} --report ${path} -- ${NODE_PORT.join(" ")}`;
    execSync(line);
    // A limit on the size of files cuts a write short, as a full disk does.
    const { status, stderr } = spawnSync("sh", ["-c", `trap "" XFSZ; ulimit -f 1; ${line}`], { encoding: "utf8" });
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: .*\n$/)]);
    expect(readFileSync(path, "utf8")).toContain('"passed": false');
  });

  test.each([
    "check --only nothing",
    "check --depth full",
    "check --no-such-option",
    "check --report notes.txt",
    "check --report /dev/null/r.xml",
    "simulate",
  ])("is left as it was by the wrong call %s", async (words) => {
    const path = `${scratch()}/r.json`;
    writeFileSync(path, "mine");
    const [command, ...options] = words.split(" ");
    expect((await cli([command, "--report", path, ...options, "--", "true"])).status).toBe(2);
    expect(readFileSync(path, "utf8")).toBe("mine");
  });

  test("is written in place, so that it keeps its owner, its mode and its other names", async () => {
    const path = `${scratch()}/r.json`;
    writeFileSync(path, "", { mode: 0o606 });
    const { ino, mode } = lstatSync(path);
    await checkPort(build([]), { only: "state/samples", report: path });
    expect(lstatSync(path)).toMatchObject({ ino, mode });
  });

  test("that is a link to /dev/stdout stays one, wherever stdout leads", () => {
    const [link, log] = ["r.md", "log"].map((name) => `${scratch()}/${name}`);
    symlinkSync("/dev/stdout", link);
    execSync(`node ${BIN} ${FEW.join(" ")} --report ${link} -- ${NODE_PORT.join(" ")} > ${log}`);
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
    expect(readFileSync(log, "utf8")).toMatch(/^## holcheck: passed.*^exact/ms);
  });

  test("that is a pipe is written to, once, and not replaced", () => {
    const path = `${scratch()}/r.md`;
    const line = `mkfifo ${path}; cat ${path} & node ${BIN} ${FEW.join(" ")} --report ${path} -- ${NODE_PORT.join(" ")} >&2; wait`;
    expect(spawnSync("sh", ["-c", line], { encoding: "utf8" }).stdout).toMatch(/^## holcheck: passed/);
    expect(lstatSync(path).isFIFO()).toBe(true);
  });
});

test("a close port is told whether that meets the requirement", async () => {
  const text = async (require) =>
    render(
      await checkEdited([ARRIVAL, "attempt + (rttMs / 2 + jitter)"], KINDS["Go's generator"], {
        only: "compare/runs",
        require,
      }),
      "text",
      STYLE,
    );
  expect(await text("close")).toContain("This meets --require close.");
  expect(await text("exact")).toContain("This is below --require exact.");
});

describe("the command of a finding, pasted into a shell,", () => {
  async function pasted(edits, only) {
    const starter = starterWith(edits, `${scratch()}/my port's $HOME`);
    const report = await checkPort({ command: starter }, { only, seed: 5, runs: 20 });
    const [, command] = /^ +run +(.*)$/m.exec(render(report, "text", STYLE));
    return { finding: report.findings[0], output: execSync(`${command} || true`, { encoding: "utf8" }) };
  }

  test("gives the wrong answer", async () => {
    const { finding, output } = await pasted([DELIVERY, "arrival"], "law/stream-order");
    expect(output).toBe(`ok ${finding.actual.join(" ")}\n`);
  });

  test("gives it around the difference, where the answer is long", async () => {
    const { finding, output } = await pasted([STREAM, `(${STREAM}) & 255`], "compare/streams");
    expect(output.trim().split(" ").map(Number)).toEqual(finding.actual);
  });

  test("runs the check again, where the request is long", async () => {
    const { output } = await pasted(["samples.reduce(", "samples.slice(0, 200).reduce("], "compare/sample-counts");
    expect(output).toMatch(/^wrong.*1\. mean.*with seed 5/s);
  });
});

// Reports, as an XML parser, a Markdown renderer and a shell read them.
import { execSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import MarkdownIt from "markdown-it";
import { SaxesParser } from "saxes";
import { beforeAll, describe, expect, test } from "vitest";
import { checkPort } from "../src/index.ts";
import { render } from "../src/report/formats.ts";
import { BIN, misbehaving, ROOT, scratch } from "./support.ts";
import { checkEdited, edited, KINDS } from "./zoo/build.ts";
import { ARRIVAL, DELIVERY, STREAM } from "./zoo/faulty.ts";

const STYLE = { colour: false, holcheck: `node ${BIN}` };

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
      const text = await render(report, format, STYLE);
      expect(text).toContain("panic");
      expect(text.replaceAll("\n", "")).not.toMatch(/\p{Cc}|##\[/u);
      expect(text).not.toMatch(/^\s*::/m);
      expect(text).toMatch(/incomplete|"complete": false/);
    },
  );

  test("JUnit is well formed, with a case for each check and true counts", async () => {
    const elements = elementsOf(await render(report, "junit", STYLE));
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
    const html = new MarkdownIt({ html: true }).render(await render(report, "markdown", STYLE));
    expect(html.match(/<pre>/g)).toHaveLength(1);
    expect(html).toMatch(/<pre>[^<]*<code[^<]*panic[^<]*::error[^<]*<\/code>/);
    expect(html).not.toMatch(/<b>|<h1>/);
  });
});

test("an unchecked run is an error in JUnit", async () => {
  const report = await checkPort({ command: ["holcheck-no-such-program"] });
  expect(elementsOf(await render(report, "junit", STYLE))[1]).toMatchObject({ errors: "1", failures: "0" });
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
    const folder = `${scratch()}/my port's $HOME`;
    cpSync(`${ROOT}/ports/node`, folder, { recursive: true });
    writeFileSync(`${folder}/model.mjs`, edited(edits));
    const report = await checkPort({ command: ["node", `${folder}/adapter.mjs`] }, { only, seed: 5, runs: 20 });
    const [, command] = /^ +run +(.*)$/m.exec(await render(report, "text", STYLE));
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
    expect(output).toMatch(/^wrong.*mean, no known cause.*with seed 5/s);
  });
});

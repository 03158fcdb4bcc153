import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { SaxesParser } from "saxes";
import { beforeAll, describe, expect, test } from "vitest";
import { holds } from "../../properties/settings.ts";
import { checkPort, formatReport } from "../../src/index.ts";
import { Tail } from "../../src/port/text.ts";
import { render } from "../../src/report/formats.ts";
import { BIN, misbehaving } from "../support.ts";
import { build, QUICK } from "../zoo/build.ts";
import { DELIVERY } from "../zoo/faulty.ts";

const STYLE = { colour: false, caller: "command line", holcheck: `node ${BIN}` };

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
  expect(text).toMatch(
    /^No fault seen in: generator, trip, jitter, percentile, summary\.\nNot judged .*: delivery\.$/m,
  );
  expect(new MarkdownIt().render(formatReport(report, "markdown"))).toMatch(/<th[^>]*>the port's<\/th>/);
});

// The docs say what the code does. test/slow/package.test.ts runs the parts that need an installed package.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import GithubSlugger from "github-slugger";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { load } from "../fixtures/load.ts";
import { goRandom } from "../src/index.ts";
import { laws } from "../src/laws.ts";
import { SEED_TABLE } from "../src/model/seed-table.ts";
import { blocksOf, read } from "./docs.ts";
import { cli, NODE_PORT, ROOT, starterWith } from "./support.ts";

const PAGES = [
  "README.md",
  ...readdirSync(`${ROOT}/docs`)
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const sessions = PAGES.flatMap(blocksOf).filter(({ language }) => language === "console");

test.each(sessions.map(({ code }) => code.split(/\n(.*)/s)))("%s prints what the docs show", async (prompt, shown) => {
  const { stdout, stderr } = await cli(prompt.replace("$ npx holcheck ", ""));
  expect(stdout + stderr).toBe(shown);
});

test("the Node starter answers the protocol's example as shown", () => {
  const lines = blocksOf("docs/porting.md")[0].code.trim().split("\n");
  const side = (mark) =>
    lines
      .filter((line) => line.startsWith(mark))
      .map((line) => `${line.slice(2)}\n`)
      .join("");
  expect(execFileSync(NODE_PORT[0], NODE_PORT.slice(1), { input: side(">"), encoding: "utf8" })).toBe(side("<"));
});

test("the finding that the docs show is real", async () => {
  const [node, adapter] = starterWith(["draw() * jitterMs", "draw() * Math.min(jitterMs, 250)"]);
  const { stdout } = await cli(["check", "--depth", "quick", "--", node, adapter]);
  const withoutCount = (text) => text.replace(/ +Found by.*/, "");
  expect(withoutCount(stdout.replace(adapter, "port/adapter.mjs"))).toContain(
    withoutCount(blocksOf("docs/findings.md")[0].code),
  );
});

test("the worked example follows from the rules beside it and the table as it is shipped", () => {
  const table = read("ports/seed-table.txt").trim().split("\n").map(BigInt);
  expect(table).toEqual([...SEED_TABLE]);
  const x = (steps) => 48271n ** BigInt(steps) % (2n ** 31n - 1n);
  const slot = (i) => BigInt.asUintN(64, (x(21 + 3 * i) << 40n) ^ (x(22 + 3 * i) << 20n) ^ x(23 + 3 * i) ^ table[i]);
  const output = BigInt.asUintN(63, slot(606) + slot(333));
  expect(output).toBe(goRandom(1).int63());
  const values = [
    x(20),
    x(21),
    x(22),
    x(23),
    table[0],
    BigInt.asIntN(64, slot(0)),
    slot(0),
    slot(606),
    slot(333),
    output,
  ];
  expect(read("docs/porting.md")).toMatch(new RegExp([...values, Number(output) / 2 ** 63].join(".*"), "s"));
});

test("every law and every cause has its entry", () => {
  for (const id of Object.keys(laws)) expect(read("docs/laws.md")).toContain(`\`${id}\``);
  const files = Object.values(import.meta.glob("../src/check/causes/*.ts", { eager: true }));
  const ids = files.flatMap((file) => Object.values(file).flat()).flatMap(({ id }) => id ?? []);
  expect(ids).toContain("no-blocking");
  for (const id of ids) expect(read("docs/findings.md")).toContain(`\`${id}\``);
});

test("the reference's SHA-256 is the one that the fixtures were recorded from", () => {
  expect(read("docs/fixtures.md")).toContain(load("book").source.referenceSha256);
});

/** The anchors that GitHub gives to the headings of a page. */
function anchorsOf(page) {
  const slugger = new GithubSlugger();
  const tokens = new MarkdownIt().parse(read(page), {});
  return tokens.flatMap(({ type }, i) => (type === "heading_open" ? slugger.slug(tokens[i + 1].content) : []));
}

test.each([...PAGES, "CHANGELOG.md"])("the links of %s lead to a file, and to a heading in it", (page) => {
  const isBroken = ([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  };
  const links = [...read(page).matchAll(/\]\(([^)#:]*)(?:#([^)]*))?\)/g)];
  expect(links.filter(isBroken).map(([link]) => link)).toEqual([]);
});

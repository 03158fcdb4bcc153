// The package as a newcomer meets it: installed into an empty folder, and used as the docs say.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { blocksOf } from "../docs.ts";
import { ROOT, scratch } from "../support.ts";
import { edited } from "../zoo/build.ts";
import { DELIVERY } from "../zoo/faulty.ts";
import { lacks, shell } from "./tools.ts";

const succeeds = (script, cwd) => {
  const result = shell(script, cwd);
  expect(result.status, result.output).toBe(0);
  return result.stdout;
};
const block = (page, words) => blocksOf(page).find(({ code }) => code.includes(words)).code;

/** A repository of the work tree as it stands. Packing builds, which must not disturb the dist that other tests use. */
const checkout = scratch();
succeeds(
  `git ls-files -z --cached --others --exclude-standard | tar --null --ignore-failed-read -cT - | tar -xC ${checkout}
   cd ${checkout} && git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm copy`,
  ROOT,
);

test("on a fresh clone, the README's first command checks the Node port, and its failure is real", () => {
  expect(succeeds("npm ci && npm start", checkout)).toMatch(/^exact: /m);
  const model = `${checkout}/ports/node/model.mjs`;
  writeFileSync(model, edited([DELIVERY, "arrival"]));
  const { status, stdout } = shell("npm start", checkout);
  writeFileSync(model, edited([]));
  expect(status).toBe(1);
  expect(stdout).toContain(block("README.md", "no-blocking"));
});

describe("from npm pack", () => {
  const project = scratch();

  test("it passes publint and has usable types", () => {
    succeeds(
      `npm pack --pack-destination ${project} && npx publint --strict && npx attw ${project}/*.tgz --profile esm-only`,
      checkout,
    );
  });

  test("it checks a port, with no vitest installed", () => {
    succeeds("npm init -y && npm install ./holcheck-*.tgz && npx holcheck init node port", project);
    expect(existsSync(`${project}/node_modules/vitest`)).toBe(false);
    expect(succeeds("npx holcheck check -- node port/adapter.mjs", project)).toMatch(/^exact: /);
  });

  test.each(["docs/library.md", "docs/fixtures.md"])(
    "the examples of %s run, and give what their comments say",
    (page) => {
      const examples = blocksOf(page).filter(({ language }) => language === "js");
      expect(examples.length).toBeGreaterThan(0);
      for (const { code } of examples) {
        const asserting = code.replace(/^(.*); \/\/ → (.*)$/gm, "deepStrictEqual($1, $2);");
        writeFileSync(`${project}/example.mjs`, `import { deepStrictEqual } from "node:assert";\n${asserting}`);
        succeeds("node example.mjs", project);
      }
    },
  );

  test("describePort passes a right port with coverage, and tells a wrong one why", () => {
    writeFileSync(`${project}/port.test.mjs`, block("docs/ci.md", "describePort"));
    const coverage = succeeds("npm install -D vitest@4 @vitest/coverage-v8@4 && npx vitest run --coverage", project);
    expect(coverage).toMatch(/All files +\| +100 /);
    writeFileSync(`${project}/port/model.mjs`, edited([DELIVERY, "arrival"]));
    const { status, output } = shell("npx vitest run", project);
    expect(status).toBe(1);
    expect(output).toMatch(/FAIL.*law\/stream-order.*no-blocking.*simulate 2 0\.5 2 0 2 2 1 1/s);
  });
});

test.skipIf(lacks("python3"))(
  "from a git URL, the README's walk goes from a pass to a named bug and its reports",
  () => {
    const project = scratch();
    expect(succeeds(block("README.md", "npm install").replace("/path/to/holcheck", checkout), project)).toMatch(
      /^exact: /m,
    );
    const { status, stdout } = shell(block("README.md", "--report"), project);
    expect([status, stdout]).toEqual([1, expect.stringContaining("rank-not-ceiling")]);
    for (const file of ["holcheck.xml", "holcheck.md"])
      expect(readFileSync(`${project}/${file}`, "utf8")).toContain("rank-not-ceiling");
  },
);

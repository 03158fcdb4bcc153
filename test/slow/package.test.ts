// The package as a newcomer meets it: installed into an empty folder, and used as the docs say.
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { blocksOf, read } from "../docs.ts";
import { ROOT, scratch, starterWith } from "../support.ts";
import { OF_THE_WALK } from "../zoo/changed.ts";
import { SENT } from "../zoo/faulty.ts";
import { applyDiff } from "./following.ts";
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

test("on a fresh clone, the README's first command checks the Node port", () => {
  expect(succeeds("npm ci && npm start", checkout)).toMatch(/^exact: /m);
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

  test.each(["docs/typescript.md", "docs/fixtures.md", "docs/laws.md"])(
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

  /** An empty folder with the tarball in it. */
  function besideTarball() {
    const folder = scratch();
    succeeds(`cp ${project}/holcheck-*.tgz .`, folder);
    return folder;
  }

  describe("in TypeScript,", () => {
    const folder = scratch();

    test("the README's walk gives a green run with coverage, shows a bug, and is green again after the fix", () => {
      const output = succeeds(`cp ${project}/holcheck-*.tgz .\n${block("README.md", "init typescript")} 2>&1`, folder);
      for (const shown of block("README.md", "% Stmts").trim().split("\n...\n")) expect(output).toContain(shown);
      expect([existsSync(`${folder}/coverage/index.html`), output.includes("(!)")]).toEqual([true, false]);

      const model = readFileSync(`${folder}/model.ts`, "utf8");
      writeFileSync(`${folder}/model.ts`, model.replace(/const delivery = .*/, "const delivery = arrival;"));
      const broken = shell("npx vitest run", folder);
      expect([broken.status, broken.output.split(block("README.md", "no-blocking")).length]).toEqual([1, 2]);
      writeFileSync(`${folder}/model.ts`, model);
    });

    test("the option that the CI page gives writes the summary that its job prints", () => {
      const [option] = /report: \[.*\]/.exec(read("docs/ci.md"));
      const code = readFileSync(`${folder}/model.test.ts`, "utf8").replace(
        'require: "exact"',
        `depth: "quick", ${option}`,
      );
      writeFileSync(`${folder}/ci.test.ts`, code);
      expect(succeeds("npx vitest run ci.test && rm ci.test.ts && cat holcheck.md", folder)).toContain(
        "holcheck: passed",
      );
    });

    test("a function that throws is shown with its file and line, and one that loops for ever is a hang", () => {
      const model = readFileSync(`${folder}/model.ts`, "utf8");
      const code = `import { describePort } from "holcheck/vitest"; import * as port from "./broken.js";
        describePort("broken", port, { depth: "quick", timeout: 10 });`;
      const broken = model
        .replace("draw() < lossRate", "draw() >= lossRate")
        .replace("return 0;", "throw new Error();");
      const line = broken.split("\n").findIndex((text) => text.includes("throw")) + 1;
      writeFileSync(`${folder}/broken.ts`, broken);
      writeFileSync(`${folder}/broken.test.ts`, code);
      expect(shell("npx vitest run broken; rm broken*", folder).output).toMatch(
        new RegExp(`^(?=.*broken\\.ts:${line}:)(?=.*did not return within 10 s)`, "s"),
      );
    });

    test("the glue of the docs fits a port with its own classes", () => {
      cpSync(`${ROOT}/test/zoo/network.ts`, `${folder}/network.ts`);
      writeFileSync(`${folder}/network.test.ts`, block("docs/typescript.md", "PortFunctions"));
      succeeds("npx vitest run network", folder);
    });

    test("all of that passes strict tsc, and holcheck's own types need no @types/node", () => {
      expect(existsSync(`${folder}/node_modules/@types/node`)).toBe(false);
      const imports = readFileSync(`${folder}/model.test.ts`, "utf8").split("\n\n")[0];
      const port = "const port = { simulate, percentile, mean, summarize };";
      writeFileSync(`${folder}/watch.ts`, [imports, port, block("docs/typescript.md", '"quick"')].join("\n"));
      writeFileSync(`${folder}/laws.ts`, block("docs/laws.md", "orderingLaws"));
      writeFileSync(
        `${folder}/types.ts`,
        'export * from "holcheck"; export * from "holcheck/laws"; export * from "holcheck/vitest";',
      );
      writeFileSync(`${folder}/alone.json`, '{ "extends": "./tsconfig.json", "include": ["types.ts"] }');
      succeeds("npx tsc --noUncheckedIndexedAccess && npx tsc --project alone.json --skipLibCheck false", folder);
    });

    test("describePort fails the laws of a command that does not exist", () => {
      const code =
        'import { describePort } from "holcheck/vitest"; describePort("none", { command: ["holcheck-none"] });';
      writeFileSync(`${folder}/none.test.mjs`, code);
      expect(shell("npx vitest run none -t law/", folder)).toMatchObject({
        status: 1,
        output: expect.stringContaining("was not found"),
      });
    });
  });

  const walkFolder = scratch();

  test.skipIf(lacks("go"))("the walk for a changed Go gets from red to green, with no Go once it is recorded", () => {
    const folder = walkFolder;
    succeeds(`cp ${project}/holcheck-*.tgz .`, folder);
    const step = (words) => block("docs/changed-go.md", words);
    const recorded = succeeds(
      `${step("go mod init")}${step("holcheck record")}${step("go tool cover")}go vet ./...`,
      folder,
    );
    expect(recorded).toMatch(/total:\s+\(statements\)\s+100\.0%/);
    writeFileSync(`${folder}/laws.mjs`, block("docs/laws.md", "further"));
    succeeds("node laws.mjs", folder);
    const tools = `mkdir -p bin && ln -sf ${process.execPath} $(command -v sh) bin && rm -f adapter`;
    const vitest = () => shell(`${tools}\nPATH=$PWD/bin node_modules/.bin/vitest run`, folder);

    applyDiff(`${folder}/model.test.ts`, step("describePort"));
    expect(vitest()).toMatchObject({ status: 1, output: expect.stringContaining("The summary has no p90") });
    applyDiff(`${folder}/model.ts`, step("p90"));
    expect(vitest()).toMatchObject({ status: 1, output: expect.stringContaining(step("Error: ")) });
    applyDiff(`${folder}/model.ts`, step(".at(-1)"));
    expect(vitest()).toMatchObject({ status: 0, output: expect.not.stringContaining("skipped") });
    succeeds(`npx tsc && cd internal && ../node_modules/.bin/vitest run --root ..`, folder);
    // Among several projects, each has its own recording and its own reports.
    const projects = `mkdir web && cp *.ts reference.json web && echo {} > reference.json
      sed -i.old 's/reference:/only: "mean", report: "holcheck.md", &/' web/model.test.ts
      echo 'export default { test: { projects: ["web"] } };' > projects.config.mjs
      node_modules/.bin/vitest run --config projects.config.mjs && test -f web/holcheck.md && mv web/reference.json .`;
    succeeds(projects.replaceAll(" && ", "\n"), folder);
  });

  test.skipIf(lacks("go"))("that walk goes on: a case, a rename that hides a change, and a rare fault at night", () => {
    const folder = walkFolder;
    const step = (words) => block("docs/recordings.md", words);
    const job = (words) =>
      step(words)
        .match(/(?<=- run: ).*/g)
        .join("\n");
    succeeds(job("--require exact"), folder);
    writeFileSync(`${folder}/cases.txt`, step("production"));
    expect(succeeds(step("--cases"), folder)).toContain("Cases of your own: 2\n");
    expect(succeeds(step("sed -i"), folder).replace(/^ {4}/gm, "")).toContain(step("is renamed to"));

    // This port's message counter has 16 bits, but only on 5 to 16 streams with one set of values.
    const wraps =
      'const sent = (mode === "fast" && tries === 1 && streams > 4 && streams < 17 ? i & 65535 : i) * intervalMs;';
    const edits = [
      ...OF_THE_WALK.map((text) => text.replaceAll("maxAttempts", "tries")),
      "rtoFactor : 2",
      "rtoFactor : 3",
    ];
    starterWith([...edits, SENT, wraps], `${folder}/port`);
    const check = () =>
      shell("npx holcheck check --reference reference.json --only simulate -- node port/adapter.mjs", folder).status;
    expect(check()).toBe(0);
    const night = shell(job("nightly").replace("--seed random", "--seed 2"), folder);
    expect(night.status, night.output).toBe(1);
    appendFileSync(`${folder}/cases.txt`, /^ +run .*/m.exec(night.stdout)[0]);
    succeeds(step("--cases"), folder);
    expect(check()).toBe(1);
  });

  test.skipIf(lacks("python3"))("the README's walk for other languages needs no package.json", () => {
    const folder = besideTarball();
    expect(succeeds(block("README.md", "init python"), folder)).toContain(block("README.md", "exact: every"));
    expect(readdirSync(folder).sort()).toEqual([expect.stringMatching(/\.tgz$/), "port"]);
  });

  test.skipIf(lacks("python3"))("the fixtures serve a Python unit test, which fails on a broken model", () => {
    const folder = besideTarball();
    succeeds(
      `${block("docs/fixtures.md", "tar -xzf")}\n${project}/node_modules/.bin/holcheck init python port`,
      folder,
    );
    writeFileSync(`${folder}/port/test_fixtures.py`, block("docs/fixtures.md", "unittest.TestCase"));
    expect(shell("python3 -B -m unittest discover port", folder)).toMatchObject({
      status: 0,
      output: expect.stringContaining("Ran 1 test"),
    });
    expect(
      shell("sed -i.old s/math.ceil/round/ port/model.py && python3 -B -m unittest discover port", folder).status,
    ).toBe(1);
  });

  describe("under the newest Node, with npm 12,", () => {
    const tools = scratch();
    const node = `node-${process.platform}-${process.arch}`;
    const newest = (script) =>
      `export PATH=${tools}/node_modules/${node}/bin:${tools}/node_modules/.bin:$PATH\n${script}`;

    test("it installs, and checks a port", () => {
      succeeds(`npm init -y && npm install ${node}@latest npm@12`, tools);
      const folder = besideTarball();
      const script = `node -v && npm -v && npm init -y >/dev/null\n${block("docs/ci.md", "--save-dev ./holcheck")}
        npx holcheck init node port && npx holcheck check -- node port/adapter.mjs`;
      expect(succeeds(newest(script), folder)).toMatch(/^v(2[6-9]|[3-9]\d)\..*\n12\..*\nexact: /s);
      expect(succeeds(newest("node test/platform.mjs"), checkout)).not.toContain("FAILED");
    });

    test("it runs from its tarball with no package.json", () => {
      expect(succeeds(newest(block("docs/ci.md", "--version")), besideTarball())).toMatch(/^\d+\.\d+\.\d+/);
    });

    test("it installs from a git URL with the setting that the docs give", () => {
      const install = block("docs/ci.md", "git+file").replace("/path/to/holcheck", checkout);
      expect(succeeds(newest(`npm init -y\n${install}\nnpx holcheck simulate`), scratch())).toContain("5% loss");
    });
  });
});

test("what differs between platforms works on this one", () => {
  expect(succeeds("node test/platform.mjs", ROOT).match(/^passed: /gm)).toHaveLength(7);
});

test.skipIf(lacks("actionlint"))("the workflows and the jobs in the docs pass actionlint", () => {
  const jobs = ["docs/ci.md", "docs/recordings.md"].flatMap(blocksOf).filter(({ language }) => language === "yaml");
  const folder = scratch();
  for (const [i, { code }] of jobs.entries()) writeFileSync(`${folder}/${i}.yml`, code);
  expect([jobs.length, succeeds(`actionlint .github/workflows/*.yml ${folder}/*.yml`, ROOT)]).toEqual([3, ""]);
});

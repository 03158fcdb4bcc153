import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { cli, ROOT, scratch } from "../support.ts";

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

import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { BIN, scratch } from "../support.ts";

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

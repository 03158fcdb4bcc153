import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support.ts";

/** From the bottom up. Each file or folder may import only from the rows before its own. */
const LAYERS = [
  ["version.ts", "usage-error.ts"],
  ["model"],
  ["option-checks.ts", "mean-bound.ts"],
  ["laws", "port"],
  ["check/verdict.ts"],
  ["check/report.ts"],
  ["check/plan"],
  ["check/judge"],
  ["check/checks"],
  ["check/causes", "check/settle.ts", "check/traits.ts"],
  ["check/explain", "check/build-report.ts"],
  ["check/run.ts"],
  ["report", "record"],
  ["check-port.ts", "open-port.ts"],
  ["cli", "index.ts", "vitest.ts", "laws.ts"],
];
const layerOf = (path) => LAYERS.flat().find((layer) => path === layer || path.startsWith(`${layer}/`));
const levelOf = (path) => LAYERS.findIndex((row) => row.includes(layerOf(path)));

const FILES = readdirSync(`${ROOT}/src`, { recursive: true }).filter((name) => name.endsWith(".ts"));

/** The packages that a file imports, and the files, as paths from src. Types count too. */
function importsOf(file) {
  const targets = [...readFileSync(`${ROOT}/src/${file}`, "utf8").matchAll(/(?:from |import\()"([^"]+)"/g)].map(
    ([, one]) => one,
  );
  const isFile = (target) => target.startsWith(".");
  return {
    packages: targets.filter((target) => !isFile(target)),
    files: targets.filter(isFile).map((target) => join(dirname(file), target)),
  };
}

test("every file has its layer, and imports point one way", () => {
  expect(FILES.filter((file) => !layerOf(file))).toEqual([]);
  const isUpward = (from, to) => layerOf(to) !== layerOf(from) && levelOf(to) >= levelOf(from);
  const upward = FILES.flatMap((file) =>
    importsOf(file)
      .files.filter((to) => isUpward(file, to))
      .map((to) => `${file} -> ${to}`),
  );
  expect(upward).toEqual([]);
});

test("no files import each other in a circle", () => {
  const left = new Map(FILES.map((file) => [file, importsOf(file).files]));
  const findLeaf = () => [...left.keys()].find((file) => !left.get(file).some((to) => left.has(to)));
  for (let leaf = findLeaf(); leaf; leaf = findLeaf()) left.delete(leaf);
  expect([...left.keys()]).toEqual([]);
});

test("the model needs nothing from Node", () => {
  const packages = FILES.filter((file) => layerOf(file) === "model").flatMap((file) => importsOf(file).packages);
  expect(packages.filter((name) => name.startsWith("node:"))).toEqual([]);
});

test("only the line of a check knows of the explanation, so no verdict can depend on it", () => {
  const isOfExplanation = (file) => file.startsWith(join("check", "explain"));
  const importing = FILES.filter((file) => !isOfExplanation(file) && importsOf(file).files.some(isOfExplanation));
  expect(importing).toEqual([join("check", "run.ts")]);
});

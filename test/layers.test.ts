import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support.ts";

const LEVELS = {
  "version.ts": 0,
  model: 0,
  laws: 1,
  port: 1,
  check: 2,
  report: 3,
  "check-port.ts": 4,
  "open-port.ts": 4,
  cli: 5,
  "index.ts": 5,
  "vitest.ts": 5,
  "properties.ts": 5,
};
const layerOf = (path) => path.split("/")[0];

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

test("imports point one way", () => {
  const isUpward = (from, to) => layerOf(to) !== layerOf(from) && !(LEVELS[layerOf(to)] < LEVELS[layerOf(from)]);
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

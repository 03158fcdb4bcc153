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
  cli: 5,
  "index.ts": 5,
  "vitest.ts": 5,
  "properties.ts": 5,
};
const layerOf = (path) => path.split("/")[0];

test("imports point one way, and the model needs nothing from Node", () => {
  const files = readdirSync(`${ROOT}/src`, { recursive: true }).filter((name) => name.endsWith(".ts"));
  const upward = files.flatMap((file) =>
    [...readFileSync(`${ROOT}/src/${file}`, "utf8").matchAll(/(?:from |import\()"([^"]+)"/g)].flatMap(([, target]) => {
      if (!target.startsWith("."))
        return layerOf(file) === "model" && target.startsWith("node:") ? `${file} -> ${target}` : [];
      const layer = layerOf(join(dirname(file), target));
      return layer === layerOf(file) || LEVELS[layer] < LEVELS[layerOf(file)] ? [] : `${file} -> ${target}`;
    }),
  );
  expect(upward).toEqual([]);
});

test("only the line of a check knows of the explanation, so no verdict can depend on it", () => {
  const files = readdirSync(`${ROOT}/src`, { recursive: true }).filter((name) => name.endsWith(".ts"));
  const importing = files.filter((file) => /from "[^"]*explain\//.test(readFileSync(`${ROOT}/src/${file}`, "utf8")));
  expect(importing).toEqual([join("check", "run.ts")]);
});

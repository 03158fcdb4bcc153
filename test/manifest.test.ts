import { expect, test } from "vitest";
import { read } from "./docs.ts";

test("holcheck claims the same versions of Node as its most demanding dependency", () => {
  const enginesOf = (path) => JSON.parse(read(path)).engines;
  expect(enginesOf("package.json")).toEqual(enginesOf("node_modules/@exodus/bytes/package.json"));
});

// What ships to a browser: each is bundled for one, and run where nothing of Node exists.
import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { recorded } from "../../fixtures/load.ts";
import { BOOK } from "../../src/model/config.ts";
import { cli, ROOT, scratch } from "../support.ts";

async function bundled(specifier, resolveDir) {
  const stdin = { contents: `export * from ${JSON.stringify(specifier)};`, resolveDir };
  const { outputFiles } = await build({ stdin, bundle: true, platform: "browser", globalName: "port", write: false });
  return runInNewContext(`${outputFiles[0].text}; port`);
}

function expectBook({ simulate, summarize }) {
  const delays = simulate(BOOK, 1);
  expect([...delays]).toEqual(recorded("book", "loss 0.05, streams 1"));
  expect(Object.values(summarize(delays))).toEqual(recorded("book", "loss 0.05, streams 1: summary"));
}

test("holcheck/model has Go's bits in a browser bundle", async () => {
  const model = await bundled("holcheck/model", ROOT);
  expectBook(model);
  expect(model.goRandom(42).float64()).toBe(0.3730283610466326);
});

test("so has the TypeScript starter, with nothing installed", async () => {
  const folder = scratch();
  await cli(["init", "typescript", folder]);
  expectBook(await bundled("./model.ts", folder));
});

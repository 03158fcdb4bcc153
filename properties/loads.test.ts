import { expect, test } from "vitest";

// Stryker takes a test file that fails to load for one that passed, so this one loads the model inside a test.
test("the model loads, and draws as Go does", async () => {
  const { goRandom } = await import("../src/index.ts");
  expect(goRandom(42).float64()).toBe(0.3730283610466326);
});

import { expect, test } from "vitest";
import { checkEdited, KINDS } from "../zoo/build.ts";
import { testFaultyPorts } from "../zoo/judge.ts";
import { LATER } from "../zoo/later.ts";

testFaultyPorts("Go's generator");

test.each(LATER)("a port that $name is wrong", async ({ edits }) => {
  const { verdict } = await checkEdited(edits, KINDS["Go's generator"], {}, async () => []);
  expect(verdict).toBe("wrong");
});

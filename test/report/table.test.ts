import { expect, test } from "vitest";
import { messageTable } from "../../src/report/table.ts";

test("rounding in a table never changes a whole digit", () => {
  const row = { message: 1, stream: 0, sent: 1, lost: 0, arrives: 2.9999999999, delivered: 1 / 3, wrong: true };
  expect(messageTable({ messages: [{ ...row, delay: 1, actual: 2 ** 32 }] })[1].join(" ")).toBe(
    "1 0 1 0 2.9999999999 0.3333333 1 4294967296 <",
  );
});

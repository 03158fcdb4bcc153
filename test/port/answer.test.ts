// Fuzzes the reader of answers.
import fc from "fast-check";
import { expect, test } from "vitest";
import { holds } from "../../properties/settings.ts";
import { AnswerReader, readAnswer } from "../../src/port/answer.ts";
import { PortError } from "../../src/port/connection.ts";
import { escapeControls } from "../../src/port/text.ts";

const draws = (count) => ({ name: "random", seed: 1, count });
const PIECES = [
  "ok",
  "ok ",
  "error",
  "unsupported",
  " ",
  "\t",
  "\r",
  "\n",
  "\n",
  "\ufeff",
  "1",
  "-",
  ".",
  "e",
  ",",
  "nan",
  "0x1",
  "x".repeat(70),
  " ".repeat(62),
];
const noise = fc.array(
  fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...PIECES) }, fc.string({ unit: "binary", maxLength: 3 })),
  { maxLength: 30 },
);

function answersIn(chunks) {
  const answers = [];
  const reader = new AnswerReader((line) => answers.push(line));
  for (const chunk of chunks) reader.push(chunk);
  reader.endLine();
  return answers;
}

test("the answers are the lines whose first field says so, however the output is cut into chunks", () =>
  holds(noise, (pieces) => {
    const text = pieces.join("");
    const expected = text
      .split("\n")
      // What stands before a carriage return is chatter, unless only space follows it on that line.
      .map((line) => line.split("\r").findLast((part) => part.trim() !== "") ?? "")
      .map((line) => line.trimStart())
      .filter((line) => ["ok", "error", "unsupported"].includes(line.trim().split(/\s/)[0]));
    for (const chunks of [[text], pieces, text.split("")])
      expect(answersIn(chunks).map((line) => line.trim())).toEqual(expected.map((line) => line.trim()));
  }));

test("any answer gives the right count of numbers or a PortError", () =>
  holds(fc.tuple(noise, fc.nat(3)), ([pieces, count]) => {
    try {
      expect(readAnswer(`ok ${pieces.join("")}`, draws(count))).toHaveLength(count);
    } catch (error) {
      expect(error).toBeInstanceOf(PortError);
    }
  }));

test("every double comes back from each way of printing it in full", () =>
  holds(fc.double({ noNaN: true }), (x) => {
    const printed = [String(x), x.toPrecision(17), x.toExponential(20).toUpperCase().replace("INFINITY", "Inf")];
    expect([...readAnswer(`ok ${printed.join(" ")}\r`, draws(3))].map((got) => got + 0)).toEqual([x + 0, x + 0, x + 0]);
  }));

test.each([
  ["nan -nan NaN nan(ind) -nan(0x8000) NaNQ 1.#QNAN -1.#IND00", Number.NaN],
  ["inf +Inf Infinity INF ∞ 1.#INF 1e999", Infinity],
  ["-inf -Infinity -∞ -1.#INF00", -Infinity],
  ["1 +1 1. 1.0 .1e1 10E-1 001", 1],
])("%s are all %d", (fields, value) => {
  for (const field of fields.split(" ")) expect([...readAnswer(`ok ${field}`, draws(1))]).toEqual([value]);
});

test.each(["0x10", "0b1", "1_000", "1,5", "1e", "--1", ".", "null", "1.5f", "[1]"])("%s is not a number", (field) => {
  expect(() => readAnswer(`ok ${field}`, draws(1))).toThrow("not a number");
});

test("printable text holds no control character and no CI command", () =>
  holds(
    fc.array(fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("#", "##[", "##vso[", "\ud800", "\u202e"))),
    (pieces) => {
      expect(escapeControls(pieces.join("")).replace(/[\n\t]/g, "")).not.toMatch(/\p{C}|##\w*\[/u);
    },
  ));

test("a summary's named numbers stand between its four and the echo, in any spelling of a number", () => {
  const answer = readAnswer("ok 1 2 2 1.5 p90=2 std_dev=+Inf\t1 2", { name: "summarize", samples: [1, 2] });
  expect([[...answer], answer.named]).toEqual([[1, 2, 2, 1.5, 1, 2], { p90: 2, std_dev: Infinity }]);
  expect(() => readAnswer("ok 0 0 0 0 p90=0,5", { name: "summarize", samples: [] })).toThrow("It has a comma");
});

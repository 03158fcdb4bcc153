// Rows as a table, for a terminal and for Markdown.
import type { Finding } from "../check/report.ts";

export type Rows = readonly (readonly string[])[];

/** Returns one line for each row, with the columns aligned to the right. */
export function alignColumns(rows: Rows): string[] {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const padCell = (cell: string, column: number): string => cell.padStart(widths[column]);
  return rows.map((row) => row.map(padCell).join("  ").trimEnd());
}

/** Formats a number to `digits` significant digits, or to more if rounding would change its integer part. */
function toDigits(given: number | string, digits: number): string {
  const value = Number(given);
  const shown = Number(value.toPrecision(digits));
  const isSafe = digits >= 17 || !Number.isFinite(value) || Math.trunc(shown) === Math.trunc(value);
  return isSafe ? String(shown) : toDigits(value, digits + 1);
}

/** Returns the table of a failing run's messages, headings first. It is empty if the finding has no such run. */
export function messageTable({ messages }: Finding): Rows {
  const wrong = messages.find((row) => row.wrong);
  if (!wrong) return [];
  // The fewest digits that show how the two delays differ.
  const digits = [7, 10, 13].find((one) => toDigits(wrong.delay, one - 1) !== toDigits(wrong.actual, one - 1)) ?? 17;
  return [
    ["message", "stream", "sent", "lost", "arrives", "delivered", "delay", "the port's", ""],
    ...messages.map((row) => [
      ...[row.message, row.stream].map((whole) => toDigits(whole, 17)),
      toDigits(row.sent, 10),
      toDigits(row.lost, 17),
      ...[row.arrives, row.delivered].map((time) => toDigits(time, row.sent > 1e4 ? 10 : 7)),
      ...[row.delay, row.actual].map((delay) => toDigits(delay, digits)),
      row.wrong ? "<" : "",
    ]),
  ];
}

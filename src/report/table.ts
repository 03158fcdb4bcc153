// Rows as a table, for a terminal and for Markdown.
import type { Finding } from "../check/report.ts";

export type Rows = readonly (readonly string[])[];

/** Aligned to the right. */
export function columns(rows: Rows): string[] {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padStart(widths[column]))
      .join("  ")
      .trimEnd(),
  );
}

/** A number to so many digits, or to as many more as leave its whole part as it is. */
function rounded(given: number | string, digits: number): string {
  const value = Number(given);
  const shown = Number(value.toPrecision(digits));
  const isSafe = digits >= 17 || !Number.isFinite(value) || Math.trunc(shown) === Math.trunc(value);
  return isSafe ? String(shown) : rounded(value, digits + 1);
}

/** The cells of a failing run, under their headings. None for a finding that has no run. */
export function messageTable({ messages }: Finding): Rows {
  const wrong = messages.find((row) => row.wrong);
  if (!wrong) return [];
  // The fewest digits that show how the two delays differ.
  const digits = [7, 10, 13].find((one) => rounded(wrong.delay, one - 1) !== rounded(wrong.actual, one - 1)) ?? 17;
  return [
    ["message", "stream", "sent", "lost", "arrives", "delivered", "delay", "the port's", ""],
    ...messages.map((row) => [
      ...[row.message, row.stream].map((whole) => rounded(whole, 17)),
      rounded(row.sent, 10),
      rounded(row.lost, 17),
      ...[row.arrives, row.delivered].map((time) => rounded(time, row.sent > 1e4 ? 10 : 7)),
      ...[row.delay, row.actual].map((delay) => rounded(delay, digits)),
      row.wrong ? "<" : "",
    ]),
  ];
}

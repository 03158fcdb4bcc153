import { formatRequest } from "../../port/request.ts";
import { ALLOWABLE } from "../causes/allowable.ts";
import { CAUSES } from "../causes/catalogue.ts";
import type { Cause } from "../causes/cause.ts";
import type { Failure } from "../judge/failure.ts";
import type { Finding, JsonNumber } from "../report.ts";

const WINDOW = 6;
/** How many agreeing values lead up to the first that differs. */
const LEAD = 2;

/** `more` are further sentences for its message. */
export function toFinding(check: string, failure: Failure, named?: Cause, more: readonly string[] = []): Finding {
  const { index = 0, expected = [], actual = [] } = failure;
  const offset = index < WINDOW ? 0 : index - LEAD;
  const window = (values: ArrayLike<number>): JsonNumber[] =>
    Array.prototype.slice
      .call(values, offset, offset + WINDOW)
      .map((value: number) => (Number.isFinite(value) ? value + 0 : (String(value) as JsonNumber)));
  const cause = named?.id ?? failure.cause ?? null;
  const words = (named ?? CAUSES.find(({ id }) => id === cause))?.message ?? [];
  const allow = cause && Object.hasOwn(ALLOWABLE, cause) ? `If that is on purpose, pass --allow ${cause}.` : [];
  return {
    check,
    checks: [check],
    verdict: failure.verdict,
    cause,
    stage: failure.stage,
    message: [failure.message, words, more, allow].flat().join(" "),
    requests: failure.requests.map(formatRequest),
    offset,
    expected: window(expected),
    actual: window(actual),
    nearest: null,
    ...(failure.output ? { output: failure.output } : {}),
  };
}

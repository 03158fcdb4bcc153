import { formatRequest } from "../../port/request.ts";
import type { Cause } from "../causes/cause.ts";
import type { Flaw } from "../judge/flaw.ts";
import type { Finding, JsonNumber } from "../result.ts";

const WINDOW = 6;
/** How many agreeing values lead up to the first that differs. */
const LEAD = 2;

export function toFinding(check: string, flaw: Flaw, cause?: Cause): Finding {
  const { index = 0, expected = [], actual = [] } = flaw;
  const offset = index < WINDOW ? 0 : index - LEAD;
  const window = (values: ArrayLike<number>): JsonNumber[] =>
    Array.prototype.slice
      .call(values, offset, offset + WINDOW)
      .map((value: number) => (Number.isFinite(value) ? value + 0 : (String(value) as JsonNumber)));
  return {
    check,
    checks: [check],
    verdict: flaw.verdict,
    cause: cause?.id ?? flaw.cause ?? null,
    stage: flaw.stage,
    message: cause ? `${flaw.message} ${cause.message}` : flaw.message,
    requests: flaw.requests.map(formatRequest),
    offset,
    expected: window(expected),
    actual: window(actual),
    ...(flaw.output ? { output: flaw.output } : {}),
  };
}

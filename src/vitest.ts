import { beforeAll, describe, test } from "vitest";
import { settle } from "./check/options.ts";
import type { Report } from "./check/result.ts";
import { ALL_CHECKS, selectChecks } from "./check/select.ts";
import { type CheckPortOptions, checkPort, type Target } from "./check-port.ts";
import { explainCheck } from "./report/wording.ts";

/** The checker has its own timeouts. This one only has to outlast them. */
const A_DAY_MS = 86_400_000;

/** Checks a port once, and gives each check a test that fails with its findings. */
export function describePort(name: string, target: Target, options: CheckPortOptions = {}): void {
  const selected = selectChecks(settle({ only: options.only, skip: options.skip }));
  const partial = selected.size < ALL_CHECKS.length ? " (incomplete: only some checks run)" : "";
  describe(name + partial, () => {
    let report: Report;
    beforeAll(async () => {
      report = await checkPort(target, options);
    }, A_DAY_MS);

    for (const [i, { id, title }] of ALL_CHECKS.entries()) {
      if (!selected.has(id)) continue;
      test(`${id}: ${title}`, ({ skip }) => {
        const { status, reason } = report.checks[i];
        if (status === "skipped") skip(reason);
        if (status !== "failed") return;
        const error = new Error(`${explainCheck(id, report, "npx holcheck")}\nseed      ${report.seed}`);
        // A trace would point into holcheck, and the fault is not there.
        error.stack = "";
        throw error;
      });
    }
  });
}

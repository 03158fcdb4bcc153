import { isAbsolute, relative, resolve } from "node:path";
import { beforeAll, describe, test } from "vitest";
import { DEFAULTS } from "./check/plan/depth.ts";
import type { CheckPortOptions } from "./check/plan/options.ts";
import type { CheckResult, Finding, Report } from "./check/report.ts";
import { checkPort, planFor, styleFor, type Target } from "./check-port.ts";
import { LIBRARY_STYLE } from "./report/style.ts";
import { notesAsText } from "./report/text.ts";
import { describeFinding, docsPointer, explainCheck, findingTitle, headline, partLines } from "./report/wording.ts";

/** The checker has its own timeouts. This one only has to outlast them. */
const A_DAY_MS = 86_400_000;

/**
 * Resolves a relative path against the vitest project's root, which differs from the working directory under `--root`
 * or `projects`. vitest has no public API for the root, so this reads its worker's private state. If that state is
 * missing, the working directory is used.
 */
function fromProjectRoot<T>(path: T): T | string {
  if (typeof path !== "string" || isAbsolute(path)) return path;
  const root = Reflect.get(globalThis, "__vitest_worker__")?.config?.root ?? ".";
  return relative(".", resolve(root, path));
}

function withPathsResolved(options: CheckPortOptions): CheckPortOptions {
  const resolved = (["reference", "replay", "report"] as const)
    .filter((name) => options?.[name] !== undefined)
    .map((name) => [
      name,
      Array.isArray(options[name]) ? options[name].map(fromProjectRoot) : fromProjectRoot(options[name]),
    ]);
  return resolved.length > 0 ? { ...options, ...Object.fromEntries(resolved) } : options;
}

/** Checks a port once, and gives each check a test that fails with its findings. */
export function describePort(name: string, target: Target, given: CheckPortOptions = {}): void {
  const options = withPathsResolved(given);
  const plan = planFor(target, options, LIBRARY_STYLE);
  const { selection, isComplete, reference } = plan;
  const style = styleFor(options, LIBRARY_STYLE);
  describe(isComplete ? name : `${name} (incomplete)`, () => {
    let report: Report;
    beforeAll(async () => {
      report = await checkPort(target, options, plan);
      // The warnings and the notes on what was not tested belong to no single test, so print them here.
      console.info(`${headline(report, style).join("")}\n${notesAsText(report)}`);
    }, A_DAY_MS);

    // One bug fails many checks. The first test that meets a finding prints it, and the others point there.
    const printedIn = new Map<Finding, string>();
    function wordsFor(finding: Finding, id: string): string {
      const first = printedIn.get(finding) ?? id;
      printedIn.set(finding, first);
      if (first !== id) return `${findingTitle(finding)}: see the test ${first}.`;
      const parts = printedIn.size === 1 ? [...partLines(report), docsPointer(report)] : [];
      const seed = report.seed === DEFAULTS.seed ? [] : [`The check's seed was ${report.seed}.`];
      return [describeFinding(finding, report, style), [...parts, ...seed].join("\n")].join("\n\n").trimEnd();
    }

    for (const { id, title } of reference.checks.filter((check) => selection.has(check.id) && !check.whyAbsent)) {
      test(`${id}: ${title}`, ({ skip }) => {
        const { status, reason } = report.checks.find((check) => check.id === id) as CheckResult;
        if (status === "skipped") skip(reason);
        if (status !== "failed") return;
        const error = new Error(explainCheck(id, report, (finding) => wordsFor(finding, id)));
        // Drop the stack trace, which would point into holcheck. Keep the message in `stack`, or vitest would merge
        // these errors for having equal stacks.
        error.stack = `Error: ${error.message}`;
        throw error;
      });
    }
  });
}

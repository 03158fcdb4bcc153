import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export const MODEL_THRESHOLDS = { lines: 100, branches: 100 };

export const COMMON_OPTIONS = {
  // Timeouts only stop a stuck run. Speed is measured in bench/.
  testTimeout: 1_800_000,
  hookTimeout: 600_000,
  // Loading and warming up the checker again for each file would take a third of the time.
  isolate: false,
  setupFiles: ["test/setup.ts"],
};

export default defineConfig({
  test: {
    // Many tests wait on a port, and leave their core idle. vitest would cap a percentage at the number of cores.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        test: {
          name: "gate",
          include: ["{properties,fixtures,test}/**/*.test.ts"],
          exclude: ["test/{slow,sweep}/**"],
          ...COMMON_OPTIONS,
        },
      },
      { test: { name: "slow", include: ["test/slow/*.test.ts"], ...COMMON_OPTIONS } },
      { test: { name: "sweep", include: ["test/sweep/*.test.ts"], ...COMMON_OPTIONS } },
    ],
    coverage: {
      provider: "v8",
      include: ["src/**/*.ts"],
      // Only files with something uncovered get a row, and the totals come last.
      reporter: [["text", { skipFull: true }], "text-summary", "html", "lcov", "json-summary"],
      reportOnFailure: true,
      thresholds: { lines: 95, branches: 90, "src/model/**": MODEL_THRESHOLDS },
    },
  },
});

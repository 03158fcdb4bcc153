import { defineConfig } from "vitest/config";

// Timeouts only stop a stuck run. Speed is measured in bench/.
const timeouts = { testTimeout: 1_800_000, hookTimeout: 600_000 };

export default defineConfig({
  test: {
    // Many tests wait on a port, and leave their core idle.
    maxWorkers: "150%",
    projects: [
      {
        test: {
          name: "gate",
          include: ["{properties,fixtures,test}/**/*.test.ts"],
          exclude: ["test/{slow,nightly}/**"],
          ...timeouts,
        },
      },
      { test: { name: "slow", include: ["test/slow/*.test.ts"], ...timeouts } },
      { test: { name: "nightly", include: ["test/nightly/*.test.ts"], ...timeouts } },
    ],
    coverage: {
      provider: "v8",
      include: ["src/**/*.ts"],
      reporter: ["text", "html", "lcov", "json-summary"],
      reportOnFailure: true,
      thresholds: { lines: 95, branches: 90, "src/model/**": { lines: 100, branches: 100 } },
    },
  },
});

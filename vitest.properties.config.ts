// npm run test:properties: the tests of the model alone, with its coverage. `npm test` runs them too.
import { defineConfig } from "vitest/config";
import { COMMON_OPTIONS, MODEL_THRESHOLDS } from "./vitest.config.ts";

export default defineConfig({
  test: {
    ...COMMON_OPTIONS,
    include: ["{properties,fixtures}/**/*.test.ts"],
    reporters: ["./properties/reporter.ts"],
    // Frames inside fast-check and vitest would be most of each failure's stack trace.
    onStackTrace: (_, { file }) => !file.includes("node_modules"),
    coverage: {
      enabled: true,
      provider: "v8",
      include: ["src/model/*.ts"],
      // index.ts only re-exports, and has no statement to cover.
      exclude: ["src/model/index.ts"],
      reporter: [["text", { skipFull: false }], "html"],
      reportsDirectory: "coverage/model",
      reportOnFailure: true,
      thresholds: MODEL_THRESHOLDS,
    },
  },
});

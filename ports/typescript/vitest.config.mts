import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    coverage: {
      enabled: true,
      provider: "v8",
      include: ["model.ts"],
      reporter: ["text", "html"],
      reportOnFailure: true,
    },
  },
});

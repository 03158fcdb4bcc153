import { describe, expect, test } from "vitest";
import { WHOLE_DOMAIN } from "../src/laws/arbitraries.ts";
import { RUN_LAWS, SAMPLE_LAWS, STATISTICAL_LAWS } from "../src/laws/index.ts";
import { STRICT } from "../src/laws/tolerance.ts";
import { holds, model } from "./settings.ts";

describe.each([
  ["simulate", RUN_LAWS, 1],
  ["the statistics", SAMPLE_LAWS, 1],
  // Each of these runs has thousands of messages.
  ["in distribution", STATISTICAL_LAWS, 0.1],
])("%s", (_, laws, share) => {
  for (const { title, law, inputs } of laws) {
    test(title, () =>
      holds(inputs(WHOLE_DOMAIN), async (input) => expect(await law(model, input, STRICT)).toBeUndefined(), share),
    );
  }
});

// The further laws. The five invariants are in invariants.test.ts.
import fc from "fast-check";
import { test } from "vitest";
import { CHANCE_LAWS } from "../src/laws/index.ts";
import { laws } from "../src/laws.ts";
import { model, parameters } from "./settings.ts";

const INVARIANTS = ["no-loss", "stream-order", "one-way-floor", "more-streams", "nearest-rank"];

for (const [id, { title, property }] of Object.entries(laws).filter(([id]) => !INVARIANTS.includes(id))) {
  // Each run of a statistical law has thousands of messages.
  const share = id in CHANCE_LAWS ? 0.1 : 1;
  test(title, () => fc.assert(property(model, { strict: true, extremes: true }), parameters(share)));
}

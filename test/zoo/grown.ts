// Simulators that leave the book on purpose.
import { LOOP } from "./faulty.ts";

export const GROWN = {
  backoff: [
    LOOP,
    "for (let wait = timeout; draw() < lossRate; wait = Math.min(2 * wait, 64 * timeout)) attempt += wait;",
  ],
  // A loss makes the next message's first attempt likelier to be lost.
  "burst loss": [
    "const draw =",
    "let wasLost = false; const draw =",
    LOOP,
    `const isLost = draw() < (wasLost ? (1 + lossRate) / 2 : lossRate);
     if (isLost) do attempt += timeout; while (draw() < lossRate);
     wasLost = isLost;`,
  ],
  "a retry limit": [LOOP, "for (let left = 5; left > 0 && draw() < lossRate; left--) attempt += timeout;"],
};

// The causes that --allow accepts, each with the requests that belong to it.
import type { Request } from "../../port/request.ts";
import { GUARDS, hasOddSeed } from "./guards.ts";

export const CHANGES_INPUT = "changes-input";
export const FAILS_AT_EXIT = "fails-at-exit";

export const ALLOWABLE: Record<string, (request: Request) => boolean> = {
  ...Object.fromEntries(GUARDS.map(({ id, covers }) => [id, covers])),
  "seed-32-bits": hasOddSeed,
  "seed-sign": (request) => "seed" in request && request.seed < 0,
  "seed-as-float": (request) => "seed" in request && !Number.isSafeInteger(Number(request.seed)),
  // These two leave no request out. Only what the port does beside answering is not held against it.
  [CHANGES_INPUT]: () => false,
  [FAILS_AT_EXIT]: () => false,
};

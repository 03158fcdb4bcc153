// The causes that --allow accepts, each with the requests that belong to it.
import type { Request } from "../../port/request.ts";
import { GUARDS, hasOddSeed } from "./guards.ts";

export const CHANGES_INPUT = "changes-input";

export const ALLOWABLE: Record<string, (request: Request) => boolean> = {
  ...Object.fromEntries(GUARDS.map(({ id, covers }) => [id, covers])),
  "seed-32-bits": hasOddSeed,
  "seed-sign": (request) => "seed" in request && request.seed < 0,
  "seed-as-float": (request) => "seed" in request && !Number.isSafeInteger(Number(request.seed)),
  // Its requests are still sent. Only the change to their input is not held against the port.
  [CHANGES_INPUT]: () => false,
};

import { readFileSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** The decoder follows a byte-order mark. Windows PowerShell saves UTF-16 with one. */
export function readJson(path: string): unknown {
  return JSON.parse(legacyHookDecode(readFileSync(path)));
}

import { readFileSync } from "node:fs";
import { parseRequest, type Request } from "../../../port/request.ts";

/**
 * Returns the requests in `fixtures/<name>.json`. The Go answers in that file are not read: the expected answers come
 * from src/model, which holcheck's own tests compare with Go's.
 */
export function fixtureRequests(name: string): Request[] {
  const text = readFileSync(new URL(`../../../../fixtures/${name}.json`, import.meta.url), "utf8");
  const { cases } = JSON.parse(text) as { cases: { request: string }[] };
  return cases.map(({ request }) => parseRequest(request));
}

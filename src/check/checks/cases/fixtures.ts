import { readFileSync } from "node:fs";
import { parseRequest, type Request } from "../../../port/request.ts";

/** The requests of a fixture file. The gate holds the model to Go's answers to each, bit for bit. */
export function fixtureRequests(name: string): Request[] {
  const text = readFileSync(new URL(`../../../../fixtures/${name}.json`, import.meta.url), "utf8");
  const { cases } = JSON.parse(text) as { cases: { request: string }[] };
  return cases.map(({ request }) => parseRequest(request));
}

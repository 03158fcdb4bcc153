import { readFileSync } from "node:fs";
import { parseRequest, type Request } from "../../../port/request.ts";

/** The requests of a fixture file. Their answers come from the model, which holcheck's own tests hold to Go's. */
export function fixtureRequests(name: string): Request[] {
  const text = readFileSync(new URL(`../../../../fixtures/${name}.json`, import.meta.url), "utf8");
  const { cases } = JSON.parse(text) as { cases: { request: string }[] };
  return cases.map(({ request }) => parseRequest(request));
}

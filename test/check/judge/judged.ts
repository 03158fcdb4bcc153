import { compare } from "../../../src/check/judge/compare.ts";
import { identifyDraws } from "../../../src/check/judge/identify.ts";
import { predict as predictUnder } from "../../../src/check/judge/predict.ts";
import { UNKNOWN_PROFILE } from "../../../src/check/judge/profile.ts";
import { combineVariants } from "../../../src/check/judge/variant.ts";
import { functionPort } from "../../../src/port/functions.ts";
import { formatRequest, parseRequest } from "../../../src/port/request.ts";
import { Session } from "../../../src/port/session.ts";
import { build } from "../../zoo/build.ts";
import { RIGHT } from "../../zoo/right.ts";

export const EPSILON = 2 ** -52;
export const OWN = { generator: "mulberry", random: false };
export const OFFERING = { generator: "mulberry" };
export const asking = (port) => new Session(functionPort(port, 10)).ask;
export const ON_GO = { profile: { ...UNKNOWN_PROFILE, source: "go" }, depth: "normal" };
export const predict = (ask, run, source, variant) => predictUnder(ask, run, source, { ...ON_GO, variant });
export const identify = (ask) => identifyDraws(ask, "normal", 1);
export const right = (name) =>
  RIGHT.filter((port) => port.name === name).map(({ edits, kind }) => build(edits, kind))[0];
export const answering = (values) => async () => Float64Array.from(values);
export const upTo = (n) => Array.from({ length: n }, (_, i) => i + 1).join(" ");

export async function judged(port, line, more = {}) {
  const ask = asking(port);
  const failure = await compare(ask, parseRequest(line), { profile: await identify(ask), depth: "normal", ...more });
  return failure && { ...failure, requests: failure.requests.map(formatRequest) };
}

/** Judges a given answer, for a port on Go's draws that answers every other request rightly. */
export function given(line, values, variants) {
  const request = parseRequest(line);
  const rightly = asking(build([]));
  const ask = (asked) => (asked === request ? answering(values)() : rightly(asked));
  return compare(ask, request, { ...ON_GO, variant: variants && combineVariants(variants) });
}

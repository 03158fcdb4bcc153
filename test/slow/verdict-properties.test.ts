// Properties of the checker itself, on ports in this process. Each runs 15 cases, and HOLCHECK_RUNS scales that.
import fc from "fast-check";
import { expect, test } from "vitest";
import { holds } from "../../properties/settings.ts";
import { CHECKS } from "../../src/check/checks/table.ts";
import { compareVerdicts } from "../../src/check/verdict.ts";
import { PortError } from "../../src/port/connection.ts";
import { formatRequest } from "../../src/port/request.ts";
import { NODE_PORT, once, recordOf } from "../support.ts";
import {
  build,
  checkEdited,
  check as checkWith,
  KINDS,
  NO_EXPLANATION,
  QUICK,
  restartable,
  tampered,
} from "../zoo/build.ts";
import { FAULTY } from "../zoo/faulty.ts";
import { RIGHT } from "../zoo/right.ts";

const SHARE = 0.015;
const GO = KINDS["Go's generator"];
/** A port of this kind is checked against a recording of the Node starter, and any other against the book. */
const RECORDED = { ...GO, isRecorded: true };
const recordingOfStarter = once(async () => (await recordOf(NODE_PORT)).file);
const optionsFor = async (kind) =>
  kind.isRecorded ? { reference: await recordingOfStarter() } : { ...QUICK, require: "equivalent" };
const check = async (port, kind = GO) => checkWith(port, await optionsFor(kind), NO_EXPLANATION);

/** Every request that a right port of this kind is sent and answers with numbers, in order. */
const requestsTo = once(async (kind) => {
  const requests = [];
  await check(
    tampered([], kind, (request, reply) => (reply.length > 0 && requests.push(request) ? reply : reply)),
    kind,
  );
  return requests;
});

const kinds = fc.constantFrom(...Object.values(KINDS), RECORDED);
/** A place in the list of requests. Half fall among the first few, which identify the draws. */
const places = fc.noShrink(fc.noBias(fc.oneof(fc.nat(40), fc.nat())));
const ending = (errorKind) => (request) => new PortError(errorKind, "gone", { request });
const FAULTS = {
  crashes: ending("crash"),
  hangs: ending("hang"),
  "is killed": ending("killed"),
  "answers with an error": ending("error"),
  // No delay, draw or statistic of the request can be this, so it is wrong on any draws.
  "answers wrongly": (_, reply) => reply.with(0, -1e15),
};

test.each(Object.keys(FAULTS))("a port that %s every time on one request never passes", (fault) =>
  holds(
    fc.tuple(kinds, places),
    async ([kind, place]) => {
      const requests = await requestsTo(kind);
      const line = formatRequest(requests[place % requests.length]);
      // The first two requests probe the port's clock. A recording has no answer to them, so only a missing one is wrong.
      fc.pre(
        !(kind.isRecorded && fault.startsWith("answers") && requests.slice(0, 2).map(formatRequest).includes(line)),
      );
      const change = (request, reply) => (formatRequest(request) === line ? FAULTS[fault](request, reply) : reply);
      expect((await check(tampered([], kind, change), kind)).verdict, line.slice(0, 200)).toBe("wrong");
    },
    SHARE,
  ),
);

test("the verdict and each check's result are the same with the explanation taken away", () =>
  holds(
    fc.tuple(fc.noShrink(fc.constantFrom(...FAULTY, ...RIGHT)), kinds),
    async ([{ edits, kind: own }, kind]) => {
      const options = kind.isRecorded ? await optionsFor(kind) : QUICK;
      const { verdict, passed, checks, covered } = await checkEdited(edits, own ?? kind, options, NO_EXPLANATION);
      expect(await checkEdited(edits, own ?? kind, options)).toMatchObject({ verdict, passed, checks, covered });
    },
    SHARE,
  ));

test("two spellings of one selection give one verdict", () => {
  const ids = CHECKS.map(({ id }) => id).slice(1);
  const groupOf = (id) => id.split("/")[0];
  const groups = fc.subarray([...new Set(ids.map(groupOf))], { minLength: 1, maxLength: 4 });
  return holds(
    fc.noShrink(fc.tuple(fc.constantFrom(...FAULTY, ...RIGHT), kinds, groups)),
    async ([{ edits, kind: own }, kind, only]) => {
      const skip = ids.filter((id) => !only.includes(groupOf(id)));
      const options = kind.isRecorded ? await optionsFor(kind) : QUICK;
      // Against a recording, some selections are a wrong call. Then both spellings must be.
      const resultOf = (selection) =>
        checkEdited(edits, own ?? kind, { ...options, ...selection }, NO_EXPLANATION).catch(String);
      expect(await resultOf({ skip })).toEqual(await resultOf({ only }));
    },
    SHARE,
  );
});

test("offering `random` or the echo never lowers a right port's verdict", () =>
  holds(
    fc.tuple(fc.noShrink(fc.constantFrom(...RIGHT)), fc.boolean()),
    async ([{ edits, kind }, withEcho]) => {
      const withoutEcho = ({ samples }, reply) => (samples ? reply.slice(0, reply.length - samples.length) : reply);
      const bare = await check(tampered(edits, { ...kind, random: false }, withoutEcho));
      const offering = await check(
        tampered(edits, { ...kind, random: true }, withEcho ? (_, reply) => reply : withoutEcho),
      );
      expect(compareVerdicts(offering.verdict, bare.verdict)).toBeLessThanOrEqual(0);
    },
    SHARE,
  ));

test("one stall or kill at any request leaves a right port's verdict as it was, with a warning", () =>
  holds(
    fc.tuple(kinds, places, fc.constantFrom("hang", "killed")),
    async ([kind, place, errorKind]) => {
      let left = place % (await requestsTo(kind)).length;
      const report = await check(
        tampered([], kind, (request, reply) => (left-- === 0 ? ending(errorKind)(request) : reply)),
        kind,
      );
      expect(report.verdict).toBe(kind.generator === "go" ? "exact" : "equivalent");
      expect(report.warnings).toEqual([expect.stringContaining("sent again to a fresh process")]);
    },
    SHARE,
  ));

test.each([
  [3, "exact"],
  [4, "unchecked"],
])("%d stalls leave a right port %s", async (stalls, verdict) => {
  let served = 0;
  let left = stalls;
  const stalling = (request, reply) => (++served % 300 === 0 && left-- > 0 ? ending("hang")(request) : reply);
  expect((await check(tampered([], KINDS["Go's generator"], stalling))).verdict).toBe(verdict);
});

test("an error inside the explanation changes no verdict, and is told", async () => {
  const onProgress = (step) => step.startsWith("explaining") && JSON.parse("");
  const report = await checkEdited(FAULTY[0].edits, KINDS["Go's generator"], { ...QUICK, onProgress });
  expect([report.verdict, report.findings[0].message]).toEqual([
    "wrong",
    expect.stringContaining("an error in holcheck"),
  ]);
});

test("a restart that fails while a finding is explained changes no verdict", async () => {
  const port = restartable(() => build(FAULTY[0].edits));
  let starts = 0;
  const connect = () => (starts++ === 0 ? port.connect() : Promise.reject(new PortError("broken", "locked")));
  const report = await checkWith({ ...port, connect }, QUICK);
  expect(report.verdict).toBe("wrong");
  expect(report.findings).toMatchObject([
    { verdict: "wrong", message: expect.stringContaining("could not be started again") },
  ]);
});

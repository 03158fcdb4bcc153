// Take any recording of the zoo, and any answer of its right port. If one thing in it is changed, the check must not
// pass. If it is only rounded otherwise, the check must not fail.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { judgeCase } from "../../src/check/judge/attempt.ts";
import { UNKNOWN_PROFILE } from "../../src/check/judge/profile.ts";
import { readRecording } from "../../src/check/plan/recording.ts";
import { askFunctions } from "../../src/port/call.ts";
import { PortError, withNamed } from "../../src/port/connection.ts";
import { formatRequest, resultLength } from "../../src/port/request.ts";
import { once, recordOf, starterWith } from "../support.ts";
import { build, check, checkEdited, KINDS, NO_EXPLANATION, tampered } from "../zoo/build.ts";
import { CHANGED, FITTED } from "../zoo/changed.ts";

/** These runs have up to 10,000 messages, and end within 10^7 ms. Their sums resolve about 0.001 ms. */
const BEYOND_ROUNDING = { delay: 0.002, shareOfSamples: 1e-4 };

const without = (object, key) => Object.fromEntries(Object.entries(object).filter(([other]) => other !== key));
const pickFrom = (list, pick) => list[pick % list.length];

function moved(value, by, pick) {
  if (Array.isArray(value) && value.length > 0)
    return value.with(pick % value.length, moved(pickFrom(value, pick), by));
  // Adding to a huge marker would change nothing, so it is replaced, as is anything that is no number.
  if (typeof value !== "number" || !(Math.abs(value) < 1e9)) return 1 - Number(value === true);
  // If every sample is a marker, the step is too small to change a count of them.
  return value + by === value ? value * (1 + BEYOND_ROUNDING.shareOfSamples) : value + by;
}

function stepFor({ name, samples }) {
  if (name === "simulate") return BEYOND_ROUNDING.delay;
  return (
    BEYOND_ROUNDING.shareOfSamples *
    samples.reduce((most, x) => (Math.abs(x) < 1e9 ? Math.max(most, Math.abs(x)) : most), 1e-300)
  );
}

/** Each takes a right answer and two whole numbers to pick by. It gives nothing where it does not apply. */
const CHANGES = {
  "one number is moved": (answer, request, pick) => {
    const at = pick % (request.name === "simulate" ? answer.length : resultLength(request));
    return answer.length > 0 && withNamed(answer.with(at, moved(answer[at], stepFor(request))), answer.named);
  },
  "two delays are swapped": (answer, request, pick, other) => {
    const [i, j] = [pick % answer.length, (pick + 1 + (other % 8)) % answer.length];
    // Among nine neighbours, two weights differ by 0.05 or more.
    const differ = request.name === "simulate" && Math.abs(answer[i] - answer[j]) > BEYOND_ROUNDING.delay / 0.05;
    return differ && answer.with(i, answer[j]).with(j, answer[i]);
  },
  "a delay is left out": (answer, request, pick) =>
    request.name === "simulate" && answer.length > 0 && answer.filter((_, i) => i !== pick % answer.length),
  "a delay is added": (answer, request) => request.name === "simulate" && Float64Array.from([...answer, 0]),
  "a result is changed": (answer, request, pick, other) => {
    const name = pickFrom(Object.keys(answer.named ?? {}), pick);
    return (
      name && withNamed(answer.slice(), { ...answer.named, [name]: moved(answer.named[name], stepFor(request), other) })
    );
  },
  "a result is left out": (answer, _, pick) =>
    answer.named && withNamed(answer.slice(), without(answer.named, pickFrom(Object.keys(answer.named), pick))),
  "a result is added": (answer, request) =>
    request.name === "summarize" && withNamed(answer.slice(), { ...answer.named, p95: -1 }),
  "the request is refused": (_, request) => new PortError("error", "no", { request }),
};

/** Each takes a right answer, the recorded case, and a function that gives a number from -1 to 1 for each index. */
const ROUNDINGS = {
  "each delay is off by up to two ulps of its time of delivery": (answer, { request, marker }, noise) =>
    request.name === "simulate" &&
    answer
      .map((x, i) =>
        x === marker ? x : x + noise(i) * 2 ** -51 * (request.count * request.intervalMs + Math.abs(x) || 0),
      )
      .map((x, i) => (Number.isFinite(answer[i]) ? x : answer[i])),
  "each delay is rounded to the nearest half nanosecond": (answer, { request }) =>
    request.name === "simulate" && answer.map((x) => (Math.abs(x) < 1e6 ? Math.round(x * 2e6) / 2e6 : x)),
  "the mean is off by a rounding for each sample": (answer, { request }, noise) =>
    request.name === "mean" &&
    answer.with(0, answer[0] * (1 + noise(0) * request.samples.filter((x) => Math.abs(x) < 1e9).length * 2 ** -54)),
  "null is an empty list": (answer) =>
    answer.named &&
    withNamed(answer.slice(), Object.fromEntries(Object.entries(answer.named).map(([key, x]) => [key, x ?? []]))),
};

function changed(reply, request, { change, pick, other }) {
  const isRefusal = reply instanceof Error;
  return isRefusal ? new Float64Array(resultLength(request)) : CHANGES[change](reply, request, pick, other);
}

describe.each(Object.entries({ ...CHANGED, ...FITTED }))(
  "against a recording of a simulator with %s,",
  (name, { fields, edits, bugs }) => {
    const recorded = once(async () => {
      const { file } = await recordOf(starterWith(edits), fields);
      const { cases } = readRecording(file);
      // Most cases are short, so each kind gets the same share.
      const kinds = [
        ({ long }) => long,
        ({ request }) => request.anyDepth,
        ({ marker }) => marker,
        ({ refused }) => refused,
        ({ named }) => named,
        () => true,
      ];
      const pools = kinds.map((is) => [...cases.keys()].filter((i) => is(cases[i]))).filter(({ length }) => length > 0);
      const changes = fc.record({
        at: fc.oneof(...pools.map((pool) => fc.constantFrom(...pool))),
        change: fc.constantFrom(...Object.keys(CHANGES)),
        pick: fc.nat(),
        other: fc.nat(),
      });
      const askPort = askFunctions(build(edits));
      const wrongReplyFor = async (choice) => {
        const { request } = cases[choice.at];
        const reply = changed(await askPort(request).catch((error) => error), request, choice);
        fc.pre(Boolean(reply));
        return reply;
      };
      return { file, cases, changes, askPort, wrongReplyFor };
    });

    test("no case passes with one thing changed", async () => {
      const { cases, changes, wrongReplyFor } = await recorded();
      const property = fc.asyncProperty(changes, async (choice) => {
        const reply = await wrongReplyFor(choice);
        const ask = () => (reply instanceof Error ? Promise.reject(reply) : Promise.resolve(reply));
        const testCase = { kind: "recorded", request: cases[choice.at].request, recorded: cases[choice.at] };
        const { failure } = await judgeCase(testCase, ask, { profile: UNKNOWN_PROFILE });
        expect(["wrong", "unchecked"]).toContain(failure?.verdict);
      });
      await fc.assert(property, { numRuns: 1000, seed: 1 });
    });

    test("no case fails for rounding", async () => {
      const { cases, changes, askPort } = await recorded();
      const property = fc.asyncProperty(
        changes,
        fc.constantFrom(...Object.keys(ROUNDINGS)),
        async ({ at, pick }, how) => {
          fc.pre(!cases[at].refused);
          // An even pick errs the same way throughout, and an odd one every way.
          const noise = (i) => Math.sin(pick + (pick % 2) * i * i);
          const reply = ROUNDINGS[how](await askPort(cases[at].request), cases[at], noise);
          fc.pre(Boolean(reply));
          const testCase = { kind: "recorded", request: cases[at].request, recorded: cases[at] };
          const { failure } = await judgeCase(testCase, async () => reply, { profile: UNKNOWN_PROFILE });
          expect(failure?.verdict ?? "close").toBe("close");
        },
      );
      await fc.assert(property, { numRuns: 300, seed: 1 });
    });

    // changed.test.ts has the ports of the other simulators, at the default depth.
    if (name in FITTED) {
      const verdictOf = async (more) =>
        (
          await checkEdited(
            [...edits, ...more],
            KINDS["Go's generator"],
            { reference: (await recorded()).file },
            NO_EXPLANATION,
          )
        ).verdict;

      test("a port that adds in another order is close", async () => {
        expect(await verdictOf(["arrival = attempt +", "arrival = attempt + (", " + jitter;", " + jitter);"])).toBe(
          "close",
        );
      });

      test.each(Object.entries(bugs))("a port that %s is wrong", async (_, bug) => {
        expect(await verdictOf(bug)).toBe("wrong");
      });
    }

    test("nor does a whole check pass with one thing changed", async () => {
      const { file, cases, changes, wrongReplyFor } = await recorded();
      const property = fc.asyncProperty(changes, async (choice) => {
        const reply = await wrongReplyFor(choice);
        const line = formatRequest(cases[choice.at].request);
        const change = (request, own) => (formatRequest(request) === line ? reply : own);
        const port = tampered(edits, KINDS["Go's generator"], change);
        const options = { reference: file, only: cases[choice.at].check };
        expect((await check(port, options, NO_EXPLANATION)).passed).toBe(false);
      });
      await fc.assert(property, { numRuns: 3, seed: 1 });
    });
  },
);

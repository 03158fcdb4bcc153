// Each part of a port, seen alone.
import { describe, expect, test } from "vitest";
import { PART_IDS } from "../../src/check/report.ts";
import { byLaw, editsOf, explained, GO, OFFERING, OWN } from "../check/explain/explained.ts";
import { ARRIVAL, DELIVERY, LOOP, MEAN, PICK, SEED, SENT, STREAM } from "../zoo/faulty.ts";

const TIMEOUT_WITH_JITTER = ["+= timeout", "+= timeout + jitterMs"];
const STATISTIC = byLaw("randomness", "simulate 7 0.4 60 10 2 3000 16 3000");
const idsWith = (parts, state) => PART_IDS.filter((id) => parts[id] === state);

describe("a fault with no name gets one finding, in its part, and hides the parts behind it", () => {
  test.each([
    ["generator", editsOf("has a generator for each stream"), OWN, [], ["jitter", "retransmission", "delivery"]],
    [
      "generator",
      [SEED, `((next) => () => next() * (seed < 0 ? 3 : 1))(${SEED})`],
      GO,
      ["simulate -1 0 2 1 2 9 1 1"],
      ["jitter", "retransmission", "delivery"],
    ],
    ["trip", [ARRIVAL, "attempt + rttMs / 4 + jitter"], GO, [], ["jitter", "retransmission", "delivery"]],
    ["jitter", ["draw() * jitterMs", "draw() ** 2 * jitterMs"], GO, [], ["retransmission", "delivery"]],
    ["retransmission", TIMEOUT_WITH_JITTER, GO, [], ["delivery"]],
    ["retransmission", TIMEOUT_WITH_JITTER, OFFERING, [], ["generator", "delivery"]],
    ["delivery", ["set(stream, delivery)", "set(stream, attempt)"], GO, [], []],
    ["delivery", [STREAM, `(${STREAM}) % 4`], GO, ["simulate 7 0.3 60 10 2 24 1 24"], []],
    ["delivery", [SENT, "const sent = i + intervalMs;"], GO, ["simulate 1 0 0.1 0 2 9 0 9"], []],
    ["percentile", [PICK, `${PICK} + 1`], GO, [], ["summary"]],
    ["mean", [MEAN, `2 * ${MEAN}`], GO, [], ["summary"]],
    ["summary", editsOf("summarises P95"), GO, [], []],
  ])("%s: %j", async (part, edits, kind, more, hidden) => {
    const { findings, parts } = await explained(edits, kind, more);
    expect(findings).toMatchObject([{ part, cause: null, verdict: "wrong" }]);
    expect([idsWith(parts, "faulty"), idsWith(parts, "hidden")]).toEqual([[part], hidden]);
  });

  test.each([
    ["generator", [SEED, `((next, all) => () => (all[all.n = (all.n + 1) % 500] ??= next()))(${SEED}, { n: 0 })`]],
    ["jitter", ["draw() * jitterMs", "draw() ** 2 * jitterMs"]],
    ["retransmission", ["draw() < lossRate", "draw() < lossRate / 2"]],
  ])("%s, where only a statistic shows it", async (part, edits) => {
    const { findings, parts } = await explained(edits, OWN, [STATISTIC]);
    expect(findings).toMatchObject([
      { part, law: "randomness", message: expect.stringMatching(/messages 16 to \d+.*chance does not/is) },
    ]);
    expect(idsWith(parts, "sound")).not.toContain("jitter");
  });
});

describe("a named cause joins the model, and the search goes on", () => {
  test.each([
    [
      ["never blocks", "indexes by the floor"],
      ["no-blocking", "rank-floor-plus-one"],
    ],
    [
      ["has one stream", "backs off"],
      ["backoff", "streams-ignored"],
    ],
    [
      ["travels the round trip", "backs off", "has jitter of both signs"],
      ["full-rtt", "jitter-centred", "backoff"],
    ],
    [
      ["sorts in place", "rounds the rank"],
      ["changes-input", "rank-not-ceiling"],
    ],
    [
      ["leaves zeros out of the mean", "summarises P95"],
      [null, null],
    ],
    [
      ["has one stream", "reads loss as a percentage"],
      ["loss-as-percent", "streams-ignored"],
    ],
    [
      ["travels the round trip", "reads loss as a percentage"],
      ["full-rtt", "loss-as-percent"],
    ],
  ])("%j", async (names, causes) => {
    const { findings } = await explained(editsOf(...names), GO, [STATISTIC]);
    expect(findings.map(({ cause }) => cause)).toEqual(causes);
  });

  test("and a later finding says that its expected values rest on it", async () => {
    const { findings } = await explained([...editsOf("travels the round trip"), DELIVERY, "arrival"]);
    expect(findings[1]).toMatchObject({ cause: "no-blocking", basis: "the model with full-rtt built in" });
  });
});

describe("a guard comes last", () => {
  test("and each part may have its own", async () => {
    const { findings } = await explained(editsOf("guards only a negative factor", "divides by zero streams"));
    expect(findings).toMatchObject([
      { part: "retransmission", cause: "factor-guard" },
      { part: "delivery", cause: "streams-guard" },
    ]);
  });

  test.each([
    ["in its own part", [LOOP, "while (draw() < lossRate) attempt += rtoFactor * rttMs + 1;"], "retransmission"],
    ["in another part", TIMEOUT_WITH_JITTER, "retransmission"],
    ["in the fields of a summary", ["if (samples.length === 0)", "if (samples.length > 0)"], "percentile"],
  ])("and gets no finding beside a fault %s", async (_, edits, part) => {
    expect((await explained(edits)).findings).toMatchObject([{ part, cause: null }]);
  });

  test("and is not blamed where only the delivery goes wrong by its value", async () => {
    const { findings } = await explained([DELIVERY, `jitterMs < 0 ? arrival : ${DELIVERY}`]);
    expect(findings).toMatchObject([{ part: "delivery", cause: null }]);
  });

  test("and is not blamed where its value only changes how a faulty port rounds", async () => {
    const rounds = "simulate 1 0 0.001 -1 2 2 0 2";
    const { findings } = await explained([SENT, "const sent = i * jitterMs;"], GO, [rounds]);
    expect(findings).toMatchObject([{ part: "delivery", cause: null }]);
  });

  test("and is named though its lack also makes a slight error", async () => {
    const slight = "simulate 1 0 1e10 -1 2 1 1 1";
    const { findings } = await explained(editsOf("applies negative jitter"), GO, [slight]);
    expect(findings).toMatchObject([{ cause: "jitter-guard" }]);
  });

  test("and gets one finding for all the statistics that lack it", async () => {
    const { findings, parts } = await explained([
      "samples.length === 0 ? 0 : ",
      "",
      "length === 0) return 0",
      "length === 0) return 1",
    ]);
    expect([findings.map(({ cause }) => cause), parts.percentile, parts.mean]).toEqual([
      ["no-samples"],
      "faulty",
      "faulty",
    ]);
  });
});

describe("a fault of state, of number text or of the process has no part", () => {
  const TWICE = byLaw("repeatable", "simulate 0 0.3 60 10 2 9 16 1");
  const ALL_OF_RUNS = ["generator", "trip", "jitter", "retransmission", "delivery"];

  test.each([
    ["generator-kept", editsOf("seeds once"), [TWICE], ALL_OF_RUNS],
    ["streams-kept", editsOf("keeps its streams"), [], ALL_OF_RUNS],
    ["stale-answer", editsOf("caches without the streams"), ["simulate 7 0.3 61.7 10.3 1.7 24 16.7 1"], ALL_OF_RUNS],
    ["fixed-decimals", editsOf("prints 20 decimals"), ["percentile 50 0.000001234567890123456"], PART_IDS],
    [null, [PICK, `sorted.length === 10 ? missing() : ${PICK}`], [], ["percentile", "summary"]],
    [null, [PICK, `p === 99 ? missing() : ${PICK}`], [], ["percentile", "summary"]],
    [null, ["sum + x, 0)", "sum + x, kept.sum ?? 0)", SENT, `${SENT} kept.sum = 1;`], [], ["mean", "summary"]],
  ])("%s: %j", async (cause, edits, more, hidden) => {
    const { findings, parts } = await explained(edits, GO, more);
    expect(findings).toMatchObject([{ part: null, cause }]);
    expect(idsWith(parts, "hidden")).toEqual(hidden);
  });

  test("and a port that is unseeded on one seed alone is told so", async () => {
    const edits = [SEED, "goRandom(BigInt(seed || Math.floor(Math.random() * 2 ** 30)))"];
    expect((await explained(edits, GO, [TWICE])).findings).toMatchObject([
      {
        cause: "unseeded",
        message: expect.stringContaining("On seed 1 they do not."),
        requests: Array(2).fill("simulate 0 0 2 1 2 2 1 1"),
      },
    ]);
  });
});

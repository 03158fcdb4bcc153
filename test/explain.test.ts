// What a finding says of a bug that has no name, and of a port with several.
import { describe, expect, test } from "vitest";
import { checkEdited, KINDS, QUICK } from "./zoo/build.ts";
import { ARRIVAL, DELIVERY, FAULTY, LOOP, MEAN, PICK, SEED, SENT } from "./zoo/faulty.ts";

const GO = KINDS["Go's generator"];
const OWN = KINDS["its own generator"];
const REPLAYED = KINDS["its own generator and `random`"];
const editsOf = (...names) => names.flatMap((name) => FAULTY.find((fault) => fault.name === name).edits);

async function onlyFinding(edits, kind = GO) {
  const { findings } = await checkEdited(edits, kind, QUICK);
  expect(findings).toHaveLength(1);
  return findings[0];
}

describe("a finding with no name says what the port did", () => {
  const GROWING = [LOOP, "for (let k = 1; draw() < lossRate; k++) attempt += k * timeout;"];

  test.each([
    [GROWING, GO, "the port waited 4, 8, 12 and 16 ms; the reference waits 4 each time"],
    [[ARRIVAL, "attempt + rttMs / 4 + jitter"], GO, "one-way trip took 0.5 ms; the reference's takes 1"],
    [editsOf("has jitter a tenth short"), GO, "scaled its jitter draws by 0.9 ms; the reference scales them by 1"],
    [["draw() * jitterMs", "draw() * jitterMs / 2"], OWN, /jitter ran from 0\.00\d+ to 0\.[45]\d* ms/],
    [
      [PICK, `p === 50 && sorted.length === 2 ? (sorted[0] + sorted[1]) / 2 : ${PICK}`],
      GO,
      "the mean of ranks 1 and 2",
    ],
    [
      [
        "p50: percentile(samples, 50)",
        "p50: percentile(samples, 100)",
        "max: percentile(samples, 100)",
        "max: percentile(samples, 50)",
      ],
      GO,
      "P50 and the maximum are swapped",
    ],
    [editsOf("summarises P95"), GO, "gave P95 for P99"],
    [
      [MEAN, "samples.slice(0, -1).reduce((sum, x) => sum + x, 0) / samples.length"],
      GO,
      "left out 16 and divided by 5",
    ],
    [editsOf("delivers a tick after the last"), GO, "delivered it 0.000001 ms later"],
    [[], { generator: "goMistyped" }, "departs at draw 40 of seed 1"],
    [[SEED, "goRandom(BigInt(seed) ^ 1n)"], GO, "`random` gives Go's draws, but `simulate` does not use them"],
  ])("%j", async (edits, kind, words) => {
    const { cause, message } = await onlyFinding(edits, kind);
    expect(cause).toBeNull();
    expect(message).toMatch(words);
  });

  test("and what the expected delays rest on", async () => {
    expect((await onlyFinding(GROWING, REPLAYED)).message).toContain("rest on the port's own draws");
    expect((await onlyFinding([DELIVERY, "arrival"], OWN)).message).toContain(
      "rest on the port's own losses and jitter",
    );
  });
});

describe("the nearest request that passes", () => {
  test.each([
    [
      ["draw() * jitterMs", "draw() * Math.min(jitterMs, 475)"],
      "Jitter 475 passes and 476 fails.",
      "simulate 1 0 2 475 2 1 1 1",
    ],
    [
      [SENT, "const sent = i * intervalMs + (i >= 4096);", "delivery - sent", "delivery - i * intervalMs"],
      "4,096 messages pass and 4,097 fail.",
      "simulate 1 0 2 0 2 4096 1 1",
    ],
    [[MEAN, `samples.length > 12 ? 0 : ${MEAN}`], "12 samples pass and 13 fail.", "mean 1 2 3 4 5 6 7 8 9 10 11 12"],
  ])("shows a threshold: %j", async (edits, sentence, nearest) => {
    expect(await onlyFinding(edits)).toMatchObject({ nearest, message: expect.stringContaining(sentence) });
  });

  test("is null where every request that takes the same branches fails", async () => {
    expect((await onlyFinding([DELIVERY, "arrival"])).nearest).toBeNull();
  });
});

describe("no cause is named", () => {
  test("for a coarse threshold that happens to lose a tie", async () => {
    expect(
      (await onlyFinding(["draw() < lossRate", "Math.floor(draw() * 2 ** 20) <= lossRate * 2 ** 20 && lossRate > 0"]))
        .cause,
    ).toBeNull();
  });

  test("for an error that only the wider bound of a variant would cover", async () => {
    expect((await onlyFinding(["rttMs / 2", "Number(rttMs.toPrecision(15)) / 2"])).cause).toBeNull();
  });
});

test("a last bit lost in text is close, and named", async () => {
  const lossy = (code) =>
    `((x) => (String(x).length > 17 && String(x).endsWith("6") ? x * (1 + 2 ** -52) : x))(${code})`;
  const edits = ["delivery - sent", lossy("delivery - sent"), PICK, lossy(PICK), MEAN, lossy(MEAN)];
  expect(await onlyFinding(edits)).toMatchObject({ verdict: "close", cause: "number-text" });
});

describe("several bugs give a finding each", () => {
  test.each([
    [
      ["never blocks", "indexes by the floor"],
      ["no-blocking", "rank-floor-plus-one"],
    ],
    [
      ["never blocks", "backs off"],
      ["backoff", "no-blocking"],
    ],
    [
      ["travels the round trip", "backs off"],
      ["backoff", "full-rtt"],
    ],
    [
      ["guards only a zero factor", "has no guard for streams"],
      ["factor-guard", "streams-guard"],
    ],
    [
      ["guards only a zero factor", "divides by zero streams"],
      ["factor-guard", "streams-guard"],
    ],
    [
      ["sorts in place", "rounds the rank"],
      ["changes-input", "rank-not-ceiling"],
    ],
    [
      ["remembers arrivals", "takes a factor below 1 for 2"],
      ["blocks-on-arrival", null],
    ],
    [
      ["clamps loss at 0.99", "never blocks the last message"],
      [null, null],
    ],
    [
      ["leaves zeros out of the mean", "summarises P95"],
      [null, null],
    ],
    [
      ["has one stream", "reads loss as a percentage", "averages the two middles"],
      ["loss-as-percent", null, "streams-ignored"],
    ],
  ])("%j", async (names, causes) => {
    const { findings } = await checkEdited(editsOf(...names), GO, QUICK);
    expect(findings.map(({ cause }) => cause).sort()).toEqual(causes);
  });

  test("with the worse one first", async () => {
    const { findings } = await checkEdited([DELIVERY, "arrival"], { generator: "go32" }, QUICK);
    expect(findings.map(({ cause }) => cause)).toEqual(["no-blocking", "seed-32-bits"]);
  });
});

import { describe, expect, test } from "vitest";
import { followsSource } from "../../../src/check/judge/follows.ts";
import { PROBE } from "../../../src/check/judge/profile.ts";
import { simulate } from "../../../src/index.ts";
import { build } from "../../zoo/build.ts";
import { answering } from "./judged.ts";
import { GO, noting, on } from "./probed.ts";

describe("a port follows some draws", () => {
  /** For a port on Go's draws whose delays pass through `change`. */
  function followsWith(fields, change, source = "go", depth = "normal") {
    const run = { ...PROBE, ...fields, streams: fields.count ?? PROBE.count };
    const port = { ...build([]), simulate: (config, streams) => change(simulate(config, streams)) };
    return followsSource(noting(port), run, source, on(source, {}, depth));
  }
  // On a probe's link, a delay is 256 + 1536 k + 128 u.
  const lossesIn = (fields) => simulate({ ...PROBE, ...fields }, 1e6).map((delay) => Math.floor(delay / 1536));
  const zeroAt = (i) => (delays) => delays.with(i, 0);

  test("where its first message is lost twelve times or more and has the right jitter, whatever comes after", async () => {
    const seedWith = (losses) => [...Array(999).keys()].find((seed) => lossesIn({ seed, lossRate: 0.9 })[0] === losses);
    const firstOnly = (off) => (delays) => delays.map((delay, i) => (i === 0 ? delay + off : 0));
    const twelve = { seed: seedWith(12), lossRate: 0.9 };
    const results = [
      followsWith(twelve, firstOnly(0)),
      followsWith(twelve, firstOnly(0.001)),
      followsWith({ ...twelve, jitterMs: 0 }, firstOnly(0)),
      followsWith({ ...twelve, seed: seedWith(11) }, firstOnly(0)),
    ];
    expect(await Promise.all(results)).toEqual([true, false, false, false]);
  });

  test("with no jitter, where it loses the first 16 messages that they lose, however late", async () => {
    const rare = { lossRate: 0.005, count: 8000, jitterMs: 0 };
    const lostIn = (fields) => [...lossesIn(fields).entries()].flatMap(([i, losses]) => (losses > 0 ? i : []));
    const results = [
      followsWith(rare, zeroAt(lostIn(rare)[15])),
      followsWith(rare, zeroAt(lostIn(rare)[16])),
      followsWith({ ...rare, jitterMs: 128 }, zeroAt(lostIn({ ...rare, jitterMs: 128 })[15])),
    ];
    expect(await Promise.all(results)).toEqual([false, true, true]);
  });

  test("of its own `random` only where it also keeps to them at the end of a run", async () => {
    const long = { count: 200 };
    const results = [
      followsWith(long, zeroAt(199), "reported"),
      followsWith(long, zeroAt(100), "reported"),
      followsWith(long, zeroAt(199), "go"),
    ];
    expect(await Promise.all(results)).toEqual([false, true, true]);
  });

  test("of its own `random` only where that can be asked for them, which depends on the depth", async () => {
    const asIs = (delays) => delays;
    const results = ["quick", "normal"].map((depth) => followsWith({ count: 5000 }, asIs, "reported", depth));
    expect(await Promise.all(results)).toEqual([false, true]);
    expect(await followsWith({ count: 3000 }, asIs, "reported", "quick")).toBe(true);
    expect(await followsSource(answering([1]), PROBE, "reported", GO)).toBe(false);
  });
});

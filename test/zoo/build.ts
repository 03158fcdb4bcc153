// Makes ports by editing the text of ports/node. Nothing here knows the checker's catalogue of causes.
import { readFileSync } from "node:fs";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { mersenne } from "pure-rand/generator/mersenne";
import { xorshift128plus } from "pure-rand/generator/xorshift128plus";
import { planCheck } from "../../src/check/checks/plan.ts";
import { readOptions } from "../../src/check/plan/options.ts";
import { runCheck } from "../../src/check/run.ts";
import { goRandom, goRandomFromState } from "../../src/index.ts";
import { functionPort } from "../../src/port/functions.ts";

const SOURCE = readFileSync(new URL("../../ports/node/model.mjs", import.meta.url), "utf8");

const fold = (seed) => Number(BigInt.asIntN(32, seed ^ (seed >> 32n)));
const from = (generator) => () => uniformFloat64(generator);

/** Each takes a bigint seed and gives a function that draws. */
export const GENERATORS = {
  go(seed) {
    const generator = goRandom(seed);
    return () => generator.float64();
  },
  go53(seed) {
    const generator = goRandom(seed);
    return () => Number(generator.int63() >> 10n) / 2 ** 53;
  },
  go32: (seed) => GENERATORS.go(BigInt.asIntN(32, seed)),
  goMistyped(seed) {
    const draw = GENERATORS.go(seed);
    let drawn = 0;
    return () => (drawn++ < 40 ? draw() : draw() * (1 - 2 ** -30));
  },
  // Slot 300 is the 34th that is added into. This flips a bit of its high word.
  goWithSlot300Off(seed) {
    const state = goRandom(seed).getState();
    const generator = goRandomFromState(state.with(1 + 2 * 33 + 1, state[1 + 2 * 33 + 1] ^ 1));
    return () => generator.float64();
  },
  goInBlocks(seed) {
    const draw = GENERATORS.go(seed);
    let drawn = 0;
    return () => {
      if (++drawn % 1500 === 0) for (const _ of [1, 2, 3]) draw();
      return draw();
    };
  },
  goSkewedBelowZero(seed) {
    const draw = GENERATORS.go(seed);
    return seed < 0n ? () => draw() * (1 - 2 ** -20) : draw;
  },
  go24(seed) {
    const generator = goRandom(seed);
    return () => (generator.next() >>> 8) / 2 ** 24;
  },
  mulberry(seed) {
    let state = fold(seed);
    return () => {
      state = (state + 0x6d2b79f5) | 0;
      let t = Math.imul(state ^ (state >>> 15), state | 1);
      t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
      return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
    };
  },
  mersenne: (seed) => from(mersenne(fold(seed))),
  // Its first draws are far from uniform.
  xorshift: (seed) => from(xorshift128plus(fold(seed))),
  minstd(seed) {
    let state = 1 + (Math.abs(fold(seed)) % (2 ** 31 - 2));
    return () => {
      state = (state * 48271) % (2 ** 31 - 1);
      return (state - 1) / (2 ** 31 - 2);
    };
  },
  // The 15-bit rand() of Microsoft's C library.
  rand15(seed) {
    let state = fold(seed);
    return () => {
      state = (Math.imul(state, 214013) + 2531011) | 0;
      return ((state >> 16) & 0x7fff) / 0x8000;
    };
  },
};

/** `edits` alternate between a piece of the source and what replaces it. */
export function edited(edits) {
  let source = SOURCE;
  for (let i = 0; i < edits.length; i += 2) {
    if (!source.includes(edits[i])) throw new Error(`ports/node/model.mjs has no "${edits[i]}"`);
    source = source.replace(edits[i], () => edits[i + 1]);
  }
  return source;
}

/** A new copy of the port, with its own state in `kept`. */
export function build(edits, { generator = "go", random = true } = {}) {
  const body = edited(edits)
    .replace(/^import .*/m, "const kept = {};")
    .replaceAll("export ", "");
  const source = GENERATORS[generator];
  const port = new Function("goRandom", `${body}; return { simulate, percentile, mean, summarize };`)(source);
  return random ? { ...port, random: (seed, length) => Array.from({ length }, source(BigInt(seed))) } : port;
}

/** A port in this process, with a new copy wherever the checker would start a new process. */
export function restartable(make, timeout = 10) {
  return { canReset: true, starts: 0, connect: () => functionPort(make(), timeout).connect() };
}

/** A port whose replies pass through `change`. An error that ends a process, given in place of a reply, does so. */
export function tampered(edits, kind, change) {
  const port = restartable(() => build(edits, kind));
  const connect = async () => {
    const connection = await port.connect();
    const exchange = async (requests, onReply) => {
      for (const request of requests) {
        const replies = [];
        await connection.exchange([request], (own) => replies.push(change(request, own)));
        const [reply] = replies;
        if (["crash", "hang", "killed"].includes(reply.errorKind)) return reply;
        onReply(reply);
      }
    };
    return { exchange, close: async () => {}, kill: async () => {} };
  };
  return { ...port, connect };
}

export async function checkEdited(edits, kind, options = {}, explain = undefined) {
  return check(
    restartable(() => build(edits, kind)),
    options,
    explain,
  );
}

export function check(port, options = {}, explain = undefined) {
  return runCheck(port, planCheck(readOptions(options), null), explain);
}

/** For a test of the verdict alone. */
export const NO_EXPLANATION = async () => ({ findings: [], parts: {} });

export const QUICK = { depth: "quick" };

export const KINDS = {
  "Go's generator": { generator: "go" },
  "its own generator": { generator: "mulberry", random: false },
  "its own generator and `random`": { generator: "mulberry" },
};

// Makes a failing request as small and round as its fault allows. fast-check's shrinker knows neither that a run can
// be cut at its first bad message, nor that another seed may show the same fault in two, nor what people find round.
import { formatRequest, type Request, type SamplesRequest, type SimulateRequest, sizeOf } from "../../port/request.ts";
import { ORDINARY_SEEDS } from "../cases/runs.ts";
import type { Flaw } from "../judge/flaw.ts";

export interface Witness {
  readonly request: Request;
  readonly flaw: Flaw;
}

/** In messages. With the cost below, a few seconds of a plain Python port. */
const BUDGET = 1_200_000;
const PASSES = 4;
const TINY = 3;

/** What a request costs a port, in messages: seeding, the answer, and the draws. */
export function costOf(request: Request): number {
  return 300 + sizeOf(request) * (request.name === "simulate" ? 1 + 0.2 / (1 - request.lossRate) : 1);
}

/** Plainer numbers than `value`, the plainest first: the usual ones, powers of ten towards it, then its first digits. */
function plainer(value: number, usual: readonly number[]): number[] {
  const exponent = value === 0 ? 0 : Math.log10(Math.abs(value));
  const powers = [1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 40, 100, 200]
    .filter((power) => power <= Math.abs(exponent) + 1)
    .map((power) => Math.sign(value) * Number(`1e${Math.sign(exponent) * power}`));
  const digits = [1, 2, 3, 4, 6, 8, 12].map((precision) => Number(value.toPrecision(precision)));
  const ladder = [...new Set([...usual, ...powers, ...digits])];
  return ladder.includes(value) ? ladder.slice(0, ladder.indexOf(value)) : ladder;
}

/** Guarded values come last, so that one stays only where the fault needs it. */
const USUAL = {
  jitterMs: [0, 1, 2, 10, 0.5],
  lossRate: [0, 0.5, 0.9, 0.1, 0.99, 0.999],
  intervalMs: [1, 0, 2, 10, 0.5, 0.1],
  rttMs: [2, 1, 4, 10, 60, 0.2, 0.1],
  rtoFactor: [2, 1, 3, 1.5, 0.5],
};
const SMALL_SEEDS = Array.from({ length: ORDINARY_SEEDS.max }, (_, i) => BigInt(i + 1));
const PLAIN_SEEDS = SMALL_SEEDS.slice(0, 12);
const ODD_SEEDS = [0n, -1n, 2n ** 31n - 1n, 2n ** 31n, 2n ** 32n, 2n ** 53n + 1n];
const TINY_SAMPLES = [[1], [1, 2], [2, 1], [1, 2, 3], [3, 1, 2], [-1], [0.5], [10, 9], [1, 1, 2], [0.1, 0.2, 0.3]];
const USUAL_P = [50, 25, 75, 10, 90, 100, 1, 99, 50.5, 0.5];

class Shrinker {
  best: Witness;
  readonly #test: (request: Request) => Promise<Flaw | undefined>;
  readonly #tried = new Set<string>();
  #budget = BUDGET;

  constructor(start: Witness, test: (request: Request) => Promise<Flaw | undefined>) {
    this.best = start;
    this.#test = test;
  }

  get size(): number {
    return sizeOf(this.best.request);
  }

  /** Takes the first of these changes with which the request still fails. */
  async take(changes: Iterable<object>): Promise<boolean> {
    for (const change of changes) {
      const request = { ...this.best.request, ...change };
      const line = sizeOf(request) < 100 ? formatRequest(request) : undefined;
      if (costOf(request) > this.#budget || (line && this.#tried.has(line))) continue;
      if (line) this.#tried.add(line);
      this.#budget -= costOf(request);
      const flaw = await this.#test(request);
      if (!flaw) continue;
      this.best = { request, flaw };
      return true;
    }
    return false;
  }

  /** Lowers a size to the least that still fails, where it fails from some size on. */
  async lower(from: number, resize: (size: number) => object): Promise<void> {
    const small = [1, 2, TINY].filter((size) => size < from);
    if ((await this.take(small.map(resize))) || from <= TINY + 1) return;
    // Powers of two are the likeliest limits, and one try shows whether any search can help.
    const limit = 2 ** Math.floor(Math.log2(from - 1));
    let high = from;
    for (const size of new Set([limit + 1, from - 1]))
      if (size < high && (await this.take([resize(size)]))) high = size;
    if (high === from || !(await this.take([resize(high - 1)]))) return;
    high--;
    for (let low = TINY; high - low > 1; ) {
      const middle = (low + high) >> 1;
      if (await this.take([resize(middle)])) high = middle;
      else low = middle;
    }
  }
}

function* tinyRuns({ seed, count, lossRate, streams, intervalMs, rttMs }: SimulateRequest): Iterable<object> {
  for (let size = 1; size <= Math.min(TINY, count - 1); size++) {
    for (const layout of size === 1
      ? [{}]
      : [{}, { streams: 1, intervalMs: Math.min(intervalMs, rttMs / 2) }, { streams: Math.min(streams, 2) }]) {
      for (const loss of new Set([Math.min(lossRate, 0.99), 0.5, 0.9])) {
        const seeds = size === 1 && loss === lossRate ? SMALL_SEEDS : PLAIN_SEEDS;
        for (const other of [seed, ...seeds]) yield { ...layout, count: size, lossRate: loss, seed: other };
      }
    }
  }
}

async function shrinkSeeded(shrinker: Shrinker): Promise<void> {
  const { index = Infinity } = shrinker.best.flaw;
  if (index + 1 < shrinker.size) await shrinker.take([{ count: index + 1 }]);
  await shrinker.lower(shrinker.size, (count) => ({ count }));
  const seed = BigInt((shrinker.best.request as SimulateRequest).seed);
  const ladder = [...(shrinker.size > 1000 ? [1n] : PLAIN_SEEDS), ...(seed > 0n && seed < 1000n ? [] : ODD_SEEDS)];
  await shrinker.take(
    ladder.slice(0, ladder.includes(seed) ? ladder.indexOf(seed) : undefined).map((seed) => ({ seed })),
  );
}

async function shrinkRun(shrinker: Shrinker): Promise<void> {
  const run = (): SimulateRequest => shrinker.best.request as SimulateRequest;
  if (run().count > 100) await shrinker.take(tinyRuns(run()));
  await shrinkSeeded(shrinker);
  if (run().streams < 1)
    await shrinker.take([1, 0, -1].filter((streams) => streams > run().streams).map((streams) => ({ streams })));
  else await shrinker.lower(run().streams, (streams) => ({ streams }));
  for (const field of Object.keys(USUAL) as (keyof typeof USUAL)[]) {
    const value = run()[field];
    const values = plainer(value, value <= 0 ? [...USUAL[field], 0, -1] : USUAL[field]);
    await shrinker.take(values.filter((x) => field !== "lossRate" || x < 1).map((x) => ({ [field]: x })));
  }
  await shrinker.take(tinyRuns(run()));
}

async function shrinkSamples(shrinker: Shrinker): Promise<void> {
  const current = (): SamplesRequest => shrinker.best.request as SamplesRequest;
  const ps = current().name === "percentile" ? [current().p, ...USUAL_P] : [current().p];
  const tiny = TINY_SAMPLES.filter(({ length }) => length < shrinker.size);
  await shrinker.take(tiny.flatMap((samples) => ps.map((p) => ({ samples, p }))));
  const { samples: all } = current();
  await shrinker.lower(all.length, (size) => ({ samples: all.slice(0, size) }));
  for (let i = shrinker.size - 1; i >= 0 && shrinker.size > 1 && shrinker.size <= 64; i--) {
    await shrinker.take([{ samples: current().samples.toSpliced(i, 1) }]);
  }
  const counted = current().samples.map((_, i) => i + 1);
  const inOrder = current().samples.every((x, i) => x === counted[i]);
  const whole = inOrder || (await shrinker.take([{ samples: counted }, { samples: counted.toReversed() }]));
  for (let i = 0; !whole && i < shrinker.size && shrinker.size <= 8; i++) {
    const { samples } = current();
    await shrinker.take(plainer(samples[i], [1, 2, 3, 0, -1, 0.5, 0.1]).map((x) => ({ samples: samples.with(i, x) })));
  }
  if (current().name === "percentile")
    await shrinker.take(plainer(current().p, [...USUAL_P, 0, 101, 200, -1]).map((p) => ({ p })));
}

/** `test` gives a request's flaw where it is the one sought. */
export async function shrink(start: Witness, test: (request: Request) => Promise<Flaw | undefined>): Promise<Witness> {
  const shrinker = new Shrinker(start, test);
  const pass = {
    simulate: shrinkRun,
    random: shrinkSeeded,
    percentile: shrinkSamples,
    mean: shrinkSamples,
    summarize: shrinkSamples,
  };
  for (let passes = 0, before: Witness | undefined; passes < PASSES && before !== shrinker.best; passes++) {
    before = shrinker.best;
    await pass[start.request.name](shrinker);
  }
  return shrinker.best;
}

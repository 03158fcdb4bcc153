// Makes a failing request as small and round as its fault allows.
import {
  before,
  FRACTIONAL_FIELDS,
  PLAIN_PS,
  PLAIN_SAMPLES,
  PLAIN_SEEDS,
  plainer,
  plainerValues,
  TINY_COUNT,
  TINY_LISTS,
  tinyRuns,
} from "../../laws/simpler.ts";
import { plainSeed } from "../../model/functions.ts";
import { formatRequest, type Request, type SamplesRequest, type SimulateRequest, sizeOf } from "../../port/request.ts";
import { ORDINARY_SEEDS } from "../checks/cases/run-edges.ts";
import type { Lead } from "./lead.ts";
import type { Search } from "./search.ts";

const PASSES = 4;
const SMALL_SEEDS = Array.from({ length: ORDINARY_SEEDS.max }, (_, i) => i + 1);
const ODD_SEEDS = [0, -1, 2 ** 31 - 1, 2 ** 31, 2 ** 32, 2n ** 53n + 1n];

/** Gives the lead for a request, where it shows the bug that is sought. */
type Retest = (request: Request) => Promise<Lead | undefined>;

class Shrinker {
  best: Lead;
  readonly #search: Search;
  readonly #retest: Retest;
  readonly #tried = new Set<string>();

  constructor(start: Lead, search: Search, retest: Retest) {
    this.best = start;
    this.#search = search;
    this.#retest = retest;
  }

  get size(): number {
    return sizeOf(this.best.request);
  }

  /** Takes the first of these changes with which the request still fails. */
  async take(changes: readonly object[]): Promise<boolean> {
    const lineOf = (request: Request): string =>
      sizeOf(request) < 100 || "count" in request ? formatRequest(request) : "";
    const requests = changes.map((change) => ({ ...this.best.request, ...change }));
    const untried = requests.filter((request) => !this.#tried.has(lineOf(request)));
    for await (const [request, lead] of this.#search.tryEach(untried, this.#retest)) {
      if (lineOf(request)) this.#tried.add(lineOf(request));
      if (!lead) continue;
      this.best = lead;
      return true;
    }
    return false;
  }

  /** Lowers a size to the least that still fails, where it fails from some size on. */
  async lower(from: number, resize: (size: number) => object, sizeNow: () => number): Promise<void> {
    // Powers of two are the likeliest limits, and one try just below the size shows whether any search can help.
    const limit = 2 ** Math.floor(Math.log2(Math.max(from - 1, 1)));
    const first = [...new Set([1, 2, TINY_COUNT, limit, limit + 1, from - 1])].filter(
      (size) => size > 0 && size < from,
    );
    if (!(await this.take(first.map(resize)))) return;
    let low = first[first.indexOf(sizeNow()) - 1] ?? 0;
    if (sizeNow() - low > 1 && !(await this.take([resize(sizeNow() - 1)]))) return;
    while (sizeNow() - low > 1) {
      const middle = (low + sizeNow()) >> 1;
      if (!(await this.take([resize(middle)]))) low = middle;
    }
  }
}

async function shrinkSeeded(shrinker: Shrinker): Promise<void> {
  const { index = Infinity } = shrinker.best.failure;
  if (index + 1 < shrinker.size) await shrinker.take([{ count: index + 1 }]);
  await shrinker.lower(
    shrinker.size,
    (count) => ({ count }),
    () => shrinker.size,
  );
  const seed = plainSeed((shrinker.best.request as SimulateRequest).seed);
  const ladder = [...(shrinker.size > 1000 ? [1] : PLAIN_SEEDS), ...(seed > 0 && seed < 1000 ? [] : ODD_SEEDS)];
  await shrinker.take(before(seed, ladder).map((other) => ({ seed: other })));
}

/** One message on some other seed may do, where the fault needs a rare draw. */
function shortestRuns(run: SimulateRequest): object[] {
  const single = run.count > 1 ? SMALL_SEEDS.map((seed) => ({ count: 1, seed })) : [];
  const tiny = tinyRuns(run);
  return [...tiny.filter(({ count }) => count === 1), ...single, ...tiny.filter(({ count }) => count !== 1)];
}

async function shrinkRun(shrinker: Shrinker): Promise<void> {
  const run = (): SimulateRequest => shrinker.best.request as SimulateRequest;
  await shrinker.take(shortestRuns(run()));
  await shrinkSeeded(shrinker);
  if (run().streams < 1) await shrinker.take(before(run().streams, [1, 0, -1]).map((streams) => ({ streams })));
  else
    await shrinker.lower(
      run().streams,
      (streams) => ({ streams }),
      () => run().streams,
    );
  // Whole timeouts are easier to follow than jitter, where they show the fault as well.
  if (run().jitterMs > 0 && run().count <= TINY_COUNT) {
    await shrinker.take(PLAIN_SEEDS.map((seed) => ({ seed, lossRate: 0.5, jitterMs: 0 })));
  }
  for (const field of FRACTIONAL_FIELDS) await shrinker.take(plainerValues(run(), field).map((x) => ({ [field]: x })));
}

async function shrinkSamples(shrinker: Shrinker): Promise<void> {
  const current = (): SamplesRequest => shrinker.best.request as SamplesRequest;
  const ps = current().name === "percentile" ? [current().p, ...PLAIN_PS] : [current().p];
  const tiny = TINY_LISTS.filter(({ length }) => length < shrinker.size);
  // A fault in one number may show on that number alone.
  const { expected = [], index = 0 } = shrinker.best.failure;
  const single = shrinker.size > 1 && Number.isFinite(expected[index]) ? [[expected[index]]] : [];
  await shrinker.take([...tiny, ...single].flatMap((samples) => ps.map((p) => ({ samples, p }))));
  const counted = (size: number): number[] => Array.from({ length: size }, (_, i) => i + 1);
  const isCounted = (): boolean => current().samples.every((x, i) => x === i + 1);
  const count = (): Promise<boolean> =>
    shrinker.take([counted(shrinker.size), counted(shrinker.size).reverse()].map((samples) => ({ samples })));
  if (!isCounted()) await count();
  const { samples: all } = current();
  await shrinker.lower(
    all.length,
    (size) => ({ samples: all.slice(0, size) }),
    () => shrinker.size,
  );
  for (let dropped = !isCounted(); dropped && shrinker.size > 1 && shrinker.size <= 64; ) {
    dropped = await shrinker.take(current().samples.map((_, i) => ({ samples: current().samples.toSpliced(i, 1) })));
  }
  const isWhole = isCounted() || (await count());
  for (let i = 0; !isWhole && i < shrinker.size && shrinker.size <= 8; i++) {
    const { samples } = current();
    await shrinker.take(plainer(samples[i], PLAIN_SAMPLES).map((x) => ({ samples: samples.with(i, x) })));
  }
  if (current().name === "percentile") {
    await shrinker.take(plainer(current().p, [...PLAIN_PS, 0, 101, 200, -1]).map((p) => ({ p })));
  }
}

export async function shrink(start: Lead, search: Search, retest: Retest): Promise<Lead> {
  const shrinker = new Shrinker(start, search, retest);
  const { name } = start.request;
  const pass = name === "simulate" ? shrinkRun : name === "random" ? shrinkSeeded : shrinkSamples;
  for (let passes = 0, earlier: Lead | undefined; passes < PASSES && earlier !== shrinker.best; passes++) {
    earlier = shrinker.best;
    await pass(shrinker);
  }
  return shrinker.best;
}

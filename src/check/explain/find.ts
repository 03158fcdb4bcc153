// Finds witnesses among the failed cases.
import type { Ask } from "../../port/connection.ts";
import { costOf, functionOf, type Request, sizeOf } from "../../port/request.ts";
import type { GuardCause } from "../causes/cause.ts";
import { GUARDS } from "../causes/guards.ts";
import type { FailedCase } from "../checks/failure-log.ts";
import { deciding, type Failure } from "../judge/failure.ts";
import type { Verdict } from "../verdict.ts";
import { comparisonWithModel, getsAnswer, likeCase, type Model, summaryTest } from "./model.ts";
import { fieldsOf, PART, type Part } from "./parts.ts";
import type { Retester } from "./retester.ts";
import { isBetter, isSlight, locate, retest, type Test, type Witness } from "./witness.ts";

/** Most faults show in the first few failures, and then the others need not be sent again. */
const FIRST_FEW = 12;
/** For the requests that one search sends, in messages: about a tenth of a second of a plain Python port. */
const MOST_COST = 80_000;

/** The guards whose values a failing request has. */
export function guardsOn(request: Request, { trouble }: Failure): GuardCause[] {
  const isRefusal = trouble === "error" || trouble === "crash";
  return GUARDS.filter(({ covers, needsRefusal }) => covers(request) && (isRefusal || !needsRefusal));
}

function withGuards(request: Request, guards: readonly GuardCause[]): Request {
  return Object.assign({ ...request }, ...guards.map(({ change }) => change(request)));
}

/** Whether a failing request passes once the guard is applied for the port. */
export async function isCuredBy(guard: GuardCause, { request, failure, test }: Witness, ask: Ask): Promise<boolean> {
  return isBetter(await test(ask, withGuards(request, [guard])), failure);
}

/** A failed case as it stands, tested in the way that it was. */
export function asFound(origin: FailedCase, model: Model): Witness {
  const { testCase, failure } = origin;
  if (failure.trouble) return { origin, failure, request: deciding(failure), test: getsAnswer, isByLaw: false };
  const isByLaw = testCase.kind !== "compare";
  const request = isByLaw ? testCase.request : deciding(failure);
  return { origin, failure, request, test: likeCase(testCase, model.reference), isByLaw };
}

/** A run that goes wrong at its first message owes nothing to the later parts, so such runs come first. */
function distanceOf({ request, failure }: Witness): number {
  // What `random` does matters only for the sake of a run.
  if (request.name === "random") return Number.MAX_SAFE_INTEGER;
  return request.name === "simulate" ? Math.min(failure.index ?? Infinity, request.count) : sizeOf(request);
}

export function nearestFirst(witnesses: readonly Witness[]): Witness[] {
  return witnesses.toSorted((a, b) => distanceOf(a) - distanceOf(b) || costOf(a.request) - costOf(b.request));
}

/** As many as can be sent again within the budget, and always the first. */
function affordable(witnesses: readonly Witness[], isFree: (witness: Witness) => boolean = () => false): Witness[] {
  let cost = 0;
  return witnesses.filter((witness, i) => {
    if (isFree(witness)) return true;
    cost += costOf(witness.request);
    return i === 0 || cost <= MOST_COST;
  });
}

async function present<T>(all: readonly Promise<T | undefined>[]): Promise<T[]> {
  return (await Promise.all(all)).filter((one) => one !== undefined);
}

/** The wrong numbers of one verdict, as one model sees them. */
export class Finder {
  readonly #retester: Retester;
  readonly #model: Model;
  readonly #test: Test;
  /** Every request of a failed case, on its own. It need not fail by itself. */
  readonly #requests: Witness[];
  readonly #failing = new Map<Witness, Promise<Witness | undefined>>();
  readonly #located = new Map<Witness, Promise<Witness | undefined>>();

  constructor(failed: readonly FailedCase[], verdict: Verdict, model: Model, retester: Retester) {
    this.#retester = retester;
    this.#model = model;
    this.#test = comparisonWithModel(model);
    const all = failed.flatMap((origin) => {
      const { testCase, failure } = origin;
      if (failure.verdict !== verdict || failure.trouble || failure.stage === "state") return [];
      // A long run may have been cut at its first bad message, and a second fault may lie behind that.
      const requests = testCase.kind === "compare" ? [deciding(failure), testCase.request] : failure.requests.slice(-5);
      return requests.map((request): Witness => ({ origin, failure, request, test: this.#test, isByLaw: false }));
    });
    const distinct = new Map(all.reverse().map((witness) => [retester.keyOf(witness.request), witness]));
    this.#requests = nearestFirst([...distinct.values()].reverse());
  }

  /** Those of some requests that the model does not account for. */
  #stillFailing(witnesses: readonly Witness[]): Promise<Witness[]> {
    const { recall } = this.#retester;
    const sent = affordable(witnesses, ({ request }) => this.#retester.remembers(request));
    return present(
      sent.map((witness) => {
        const failing =
          this.#failing.get(witness) ??
          this.#test(recall, witness.request).then((failure) => {
            const isAlike =
              failure?.verdict === witness.failure.verdict && !failure.trouble && failure.stage !== "state";
            return isAlike ? { ...witness, failure, request: deciding(failure) } : undefined;
          });
        this.#failing.set(witness, failing);
        return failing;
      }),
    );
  }

  #locate(witness: Witness): Promise<Witness | undefined> {
    const located = this.#located.get(witness) ?? this.#locateAnew(witness);
    this.#located.set(witness, located);
    return located;
  }

  async #locateAnew(witness: Witness): Promise<Witness | undefined> {
    const { recall } = this.#retester;
    const { request, failure } = witness;
    if (request.name !== "summarize" || failure.cause) return locate(witness, recall);
    const ofField = await retest(witness, recall, fieldsOf(request)[failure.index ?? 0] ?? request);
    const own = await retest({ ...witness, test: summaryTest(this.#model) }, recall, request);
    const found = failure.verdict === "wrong" ? (own ?? ofField) : (ofField ?? own);
    return found && locate(found, recall);
  }

  /** The requests of a function that have no guarded value. A few that have one stand in with the guard applied. */
  #ordinary(part: Part): Witness[] {
    const names = part.of === "simulate" ? [part.of] : [part.of, "summarize"];
    const own = this.#requests.filter(({ request }) => names.includes(functionOf(request)));
    const isGuarded = ({ request, failure }: Witness): boolean => guardsOn(request, failure).length > 0;
    const applied = own.filter(isGuarded).slice(0, FIRST_FEW);
    return [
      ...own.filter((witness) => !isGuarded(witness)),
      ...applied.map((one) => ({ ...one, request: withGuards(one.request, guardsOn(one.request, one.failure)) })),
    ];
  }

  /** The witnesses against a part, the plainest first. `areSlight` picks those whose error is slight, or the others. */
  async witnessesAgainst(part: Part, areSlight: boolean): Promise<Witness[]> {
    const all = this.#ordinary(part);
    if (part === PART.generator) return areSlight ? [] : this.#againstGenerator(all);
    // Rounding shows nearly everywhere, and is no bug whose every part must be found.
    const isRounding = all[0]?.failure.verdict === "close";
    for (const some of [all.slice(0, FIRST_FEW), ...(isRounding ? [] : [all])]) {
      const failing = nearestFirst(await this.#stillFailing(some)).filter(
        ({ failure }) => isSlight(failure) === areSlight,
      );
      // The run that goes wrong the latest is the likeliest to have a fault of its own.
      const latest = part.of === "simulate" ? failing.slice(-1) : [];
      const located = await present([...new Set([...affordable(failing), ...latest])].map((one) => this.#locate(one)));
      const found = nearestFirst(located.filter((witness) => witness.part === part));
      if (found.length > 0) return found;
    }
    return [];
  }

  async #againstGenerator(all: readonly Witness[]): Promise<Witness[]> {
    const { recall } = this.#retester;
    const isolated = all.flatMap((witness) => {
      // Rounding comes and goes with the draws, so a run says nothing of the generator by it.
      const isTelling = witness.failure.verdict === "wrong" || witness.request.name === "random";
      const request = isTelling && PART.generator.isolate(witness.request);
      return request ? [[this.#retester.keyOf(request), { ...witness, request }] as const] : [];
    });
    const failing = await this.#stillFailing([...new Map(isolated).values()].slice(0, FIRST_FEW));
    return present(
      failing.map(async (witness) => {
        const results = await Promise.all(
          PART.generator.controls(witness.request).map((one) => this.#test(recall, one)),
        );
        return results.every((result) => isBetter(result, witness.failure))
          ? { ...witness, part: PART.generator }
          : undefined;
      }),
    );
  }

  /** The failing requests that have a guarded value. */
  guarded(): Promise<Witness[]> {
    return this.#stillFailing(this.#requests.filter(({ request, failure }) => guardsOn(request, failure).length > 0));
  }
}

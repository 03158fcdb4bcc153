// The findings so far, and which further failures each one stands for. One bug should give one finding.
import { sizeOf } from "../../port/request.ts";
import type { Cause, GuardCause } from "../causes/cause.ts";
import { GUARDS } from "../causes/guards.ts";
import { deciding, type Flaw } from "../judge/flaw.ts";
import type { Finding } from "../result.ts";
import { toFinding } from "./finding.ts";

/** A fault that needs more messages or samples than this is about the size, whatever it does to the answer. */
const LARGE = 64;
/** Shrinks that may end in nothing new before all failures of their kind are put down to one finding. */
const FRUITLESS = { plain: 2, distinctive: 6 };

interface Entry {
  readonly finding: Finding;
  readonly flaw: Flaw;
  /** Failures that are its own for certain. */
  readonly covers: (other: Flaw) => boolean;
  /** A guard or a changed input says nothing of other failures in its stage. */
  readonly narrow: boolean;
  fruitless: number;
}

/** Whether both are about runs, or both about statistics. */
const sameSide = (a: Flaw, b: Flaw): boolean => "samples" in deciding(a) === "samples" in deciding(b);
const kindOf = ({ stage }: Flaw): string => (stage === "draws" ? "arrival" : stage);

/** A plain difference on an ordinary link. Slight ones, and those at extremes, may be the edge of another fault. */
function isGlaring(flaw: Flaw): boolean {
  const run = deciding(flaw);
  const times = run.name === "simulate" ? [run.rttMs, run.jitterMs, run.rtoFactor, run.intervalMs] : [];
  return flaw.gross === true && times.every((x) => x === 0 || (x >= 0.01 && x <= 1e4));
}

/** Whether a failure gets a finding of its own only with a cause of its own. */
function resembles({ flaw, finding, narrow }: Entry, other: Flaw): boolean {
  if (narrow) return false;
  // Whatever is wrong with a port, its draws may well look like another generator's.
  if (other.verdict === "equivalent" && flaw.verdict === "wrong") return true;
  if (flaw.trouble && flaw.message === other.message && flaw.output === other.output) return true;
  if (flaw.verdict !== other.verdict || !sameSide(flaw, other)) return false;
  const sameKind = kindOf(flaw) === kindOf(other);
  if (flaw.verdict !== "wrong" || flaw.trouble || other.gross === undefined) return sameKind;
  // A named cause is allowed for, so what is left may be a second bug in the same stage.
  return !isGlaring(other) || (sameKind && finding.cause === null);
}

export function guardIn(flaw: Flaw): GuardCause | undefined {
  return GUARDS.find(({ apply }) => apply(deciding(flaw)));
}

export class Ledger {
  readonly #entries: Entry[] = [];

  get findings(): Finding[] {
    return [...new Set(this.#entries.map(({ finding }) => finding))];
  }

  /** A cause that has a finding already gets no second one. */
  #add(check: string, flaw: Flaw, cause: Cause | undefined, narrow: boolean, covers: Entry["covers"]): void {
    const fresh = toFinding(check, flaw, cause);
    const finding = this.findings.find((other) => other.cause !== null && other.cause === fresh.cause) ?? fresh;
    this.blame(finding, check);
    this.#entries.push({ finding, flaw, covers, narrow, fruitless: 0 });
  }

  addGuard(check: string, flaw: Flaw, guard: GuardCause): void {
    this.#add(check, flaw, guard, true, (other) => guard.apply(deciding(other)) !== undefined);
  }

  /** `stages` are those in which the cause spoils every answer. */
  add(check: string, flaw: Flaw, cause?: Cause, stages: readonly string[] = []): void {
    const request = deciding(flaw);
    this.#add(check, flaw, cause, flaw.cause === "changes-input", (other) => {
      if (flaw.cause && flaw.cause === other.cause) return true;
      if (flaw.trouble === "unsupported")
        return other.trouble === flaw.trouble && deciding(other).name === request.name;
      // State spoils every answer on its side, and a port that wears out fails on both.
      if (flaw.stage === "state")
        return sameSide(flaw, other) || (flaw.trouble !== undefined && flaw.trouble === other.trouble);
      if (!sameSide(flaw, other) || flaw.verdict !== other.verdict) return false;
      return (
        stages.includes(other.stage) ||
        (!cause && sizeOf(request) > LARGE && sizeOf(deciding(other)) >= sizeOf(request))
      );
    });
  }

  blame(finding: Finding | undefined, check: string): undefined {
    if (finding && !finding.checks.includes(check)) finding.checks.push(check);
  }

  #settle(check: string, entry: Entry | undefined): boolean {
    this.blame(entry?.finding, check);
    return entry !== undefined;
  }

  /** Puts a failure down to a finding that certainly stands for it. */
  covers(check: string, flaw: Flaw): boolean {
    return this.#settle(
      check,
      this.#entries.find(({ covers }) => covers(flaw)),
    );
  }

  /** Puts a failure down to a finding that it resembles, once shrinking its like has stopped paying. */
  absorbs(check: string, flaw: Flaw): boolean {
    const limit = FRUITLESS[flaw.cause || guardIn(flaw) ? "distinctive" : "plain"];
    const spent = (entry: Entry): boolean => resembles(entry, flaw) && entry.fruitless >= limit;
    return this.covers(check, flaw) || this.#settle(check, this.#entries.find(spent));
  }

  /** Puts a shrunk failure with no cause down to a finding that it resembles. */
  repeats(check: string, original: Flaw, shrunk: Flaw): boolean {
    const entry = this.#entries.find((one) => one.covers(shrunk) || (!shrunk.cause && resembles(one, shrunk)));
    for (const other of entry ? this.#entries : [])
      if (other === entry || resembles(other, original)) other.fruitless++;
    return this.#settle(check, entry);
  }

  #like(flaw: Flaw, named: boolean): Finding | undefined {
    const entries = this.#entries.filter((entry) => !entry.narrow && (entry.finding.cause !== null) === named);
    return entries.find((entry) => entry.flaw.verdict === flaw.verdict && sameSide(entry.flaw, flaw))?.finding;
  }

  /** A finding with no cause, on the same side of the port. */
  unnamedLike(flaw: Flaw): Finding | undefined {
    return this.#like(flaw, false);
  }

  namedLike(flaw: Flaw): Finding | undefined {
    return this.#like(flaw, true);
  }
}

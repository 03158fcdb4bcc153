// Decides which requests of a check go to the port: none that the options leave out, and few after a crash.
import type { FunctionName } from "../../model/functions.ts";
import type { Ask, PortError } from "../../port/connection.ts";
import { functionOf, type Request } from "../../port/request.ts";
import { isWithinDepth } from "../depth.ts";
import { excluding, exclusionOf } from "../exclusions.ts";
import type { Settings } from "../options.ts";
import type { Selection } from "../select.ts";
import type { Session } from "../session.ts";

/** After this many crashes of one function, more would tell nothing new. Its other checks are then not reached. */
const MOST_CRASHES = 4;
const MOST_LEFT_OUT = 200;

export class Dispatcher {
  /** For each allowed cause, the latest of the requests that it left out. */
  readonly leftOut = new Map<string, Request[]>();
  /** Checks with a request that was never sent, because of a crash or because the run had stopped. */
  readonly cutShort = new Set<string>();
  /** Whether any answer to `percentile` came without its samples. */
  missesEcho = false;
  readonly #session: Session;
  readonly #settings: Settings;
  readonly #selection: Selection;
  readonly #crashes: { check: string; name: FunctionName }[] = [];

  constructor(session: Session, settings: Settings, selection: Selection) {
    this.#session = session;
    this.#settings = settings;
    this.#selection = selection;
  }

  /** Sets a case's request aside if the options leave it out, and gives the reason. */
  setAside(check: string, request: Request): string | undefined {
    const { depth, allow } = this.#settings;
    if (!isWithinDepth(request, depth)) return `its requests lie beyond depth ${depth}`;
    const exclusion = exclusionOf(request, this.#selection.get(check) ?? [], allow);
    const cause = exclusion?.details.cause;
    if (cause) this.leftOut.set(cause, [...(this.leftOut.get(cause) ?? []).slice(1 - MOST_LEFT_OUT), request]);
    return exclusion?.message;
  }

  /**
   * The way to ask on behalf of one check. A crash ends that function's cases in that check, but a case that has had an
   * answer may go on asking, since it may be about to show another bug.
   */
  askFor(check: string, hasBegun = (): boolean => false): Ask {
    const send: Ask = async (request) => {
      const name = functionOf(request);
      const isWanted = (): boolean => {
        const crashes = this.#crashes.filter((crash) => crash.name === name);
        return crashes.length < MOST_CRASHES && (hasBegun() || !crashes.some((crash) => crash.check === check));
      };
      try {
        const answer = await this.#session.ask(request, isWanted);
        this.missesEcho ||= request.name === "percentile" && request.samples.length > 0 && answer.length === 1;
        return answer;
      } catch (error) {
        const { trouble } = error as PortError;
        if (trouble === "crash" || trouble === "killed") this.#crashes.push({ check, name });
        if (trouble === "not-sent") this.cutShort.add(check);
        throw error;
      }
    };
    return excluding(send, this.#selection.get(check) ?? [], this.#settings.allow);
  }
}

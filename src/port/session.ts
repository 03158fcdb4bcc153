// Manages a port across restarts of its process. A session queues requests, sends them in groups called rounds, and
// restarts the port after a crash or a hang. Only a session starts or ends a process. Every request gets an answer or
// an error.
//
// A "hang" is a timeout. A "stall" is a hang or a kill from outside. It may be the machine's fault and not the port's,
// so it is retried.
import type { FunctionName } from "../model/functions.ts";
import { nextTurn } from "./clock.ts";
import {
  type Answer,
  type Connection,
  FAILS_AT_EXIT,
  NotSent,
  type Port,
  PortError,
  type Reply,
} from "./connection.ts";
import { searchByHalves, searchOneByOne } from "./culprit.ts";
import { costOf, countWithin, functionOf, type Request } from "./request.ts";

interface QueuedRequest {
  readonly request: Request;
  readonly isWanted: () => boolean;
  readonly settle: (reply: Reply | NotSent) => void;
}

/** How many stalls are blamed on the machine and retried. One more stops the session, and the port is `unchecked`. */
const MAX_STALLS = 3;
/**
 * If the history's total cost (see `costOf`) exceeds this, its older half is dropped. It is chosen so that the whole
 * history of a default check fits.
 */
const MAX_HISTORY_COST = 6e6;
/**
 * The most work in one round, in the units of `costOf` (about one message). A port may hold a round's answers in memory
 * until it has computed them all, as Node's `console.log` does when the pipe is full. Under --batch each round starts
 * the port again, so far more is sent at once.
 */
const MAX_ROUND_COST = { pipe: 400_000, batch: 8_000_000 };

export class Session {
  readonly port: Port;
  readonly warnings = new Set<string>();
  /**
   * The requests that the current process has answered, less any old ones dropped for MAX_HISTORY_COST. The array is
   * only appended to or replaced, so callers may keep a reference.
   */
  history: Request[] = [];
  /** Set once communication with the port has broken down. No more requests are sent after that. */
  stoppedBy?: PortError;
  /** Set if a process answered everything and then exited badly: the first such error, and that process's requests. */
  failedAtExit?: { error: PortError; history: Request[] };
  #historyCost = 0;
  #connection?: Connection;
  #queue: QueuedRequest[] = [];
  #serving?: Promise<void>;
  #stalls = 0;
  readonly #hung = new Set<FunctionName>();
  readonly #asksAfterHang: boolean;
  #wasKilledAtExit = false;

  constructor(port: Port, { asksAfterHang = false } = {}) {
    this.port = port;
    this.#asksAfterHang = asksAfterHang;
  }

  get maxRoundCost(): number {
    return this.port.isBatch ? MAX_ROUND_COST.batch : MAX_ROUND_COST.pipe;
  }

  /** Whether the function has hung and gets no more requests. Each further hang would cost another full timeout. */
  hasGivenUpOn(name: FunctionName): boolean {
    return !this.#asksAfterHang && this.#hung.has(name);
  }

  /**
   * Queues a request, and resolves to its answer. Requests queued in one turn of the event loop are sent in order, in
   * as few rounds as the limits allow. If `isWanted` returns false when the round starts, the request rejects with
   * `NotSent`.
   */
  readonly ask = (request: Request, isWanted = (): boolean => true): Promise<Answer> =>
    new Promise((resolve, reject) => {
      const settle = (reply: Reply | NotSent): void => (reply instanceof Error ? reject(reply) : resolve(reply));
      this.#queue.push({ request, isWanted, settle });
      this.#serving ??= this.#serve();
    });

  /** Like `ask`, but if the session has stopped, rejects with `stoppedBy` in place of `NotSent`. */
  readonly askOrFail = (request: Request): Promise<Answer> =>
    this.ask(request).catch((error) => Promise.reject((error instanceof NotSent && this.stoppedBy) || error));

  /** The error that stopped the session, or else the first bad exit, or undefined. */
  get fault(): PortError | undefined {
    return this.stoppedBy ?? this.failedAtExit?.error;
  }

  /** Starts the port now. Otherwise the first request starts it. */
  async start(): Promise<void> {
    if (!this.stoppedBy) await this.#stopOnError(() => this.#connect());
  }

  /** Closes the process's stdin and waits for it to exit. Only then is it certain that it wrote no extra answer. */
  async finish(): Promise<void> {
    await this.#serving;
    await this.#stopOnError(() => this.#close());
  }

  /**
   * Waits for queued requests, then kills the process, so that its requests do not count in the port's code coverage.
   * The next request restarts the port.
   */
  async drainAndKill(): Promise<void> {
    await this.#serving;
    await this.#kill();
  }

  /** Ends the session at once, even if requests are pending. */
  async abort(): Promise<void> {
    this.stoppedBy ??= new PortError("broken", "The port has been closed.");
    await this.#kill();
    await this.#serving;
  }

  async #serve(): Promise<void> {
    for (await nextTurn(); this.#queue.length > 0; await nextTurn()) {
      const wanted: QueuedRequest[] = [];
      for (const pending of this.#queue.splice(0)) {
        const mayBeSent = !this.stoppedBy && !this.hasGivenUpOn(functionOf(pending.request));
        if (mayBeSent && pending.isWanted()) wanted.push(pending);
        else pending.settle(new NotSent("The run stopped before this request."));
      }
      const round = wanted.splice(0, this.#roundSize(wanted));
      if (round.length > 0) await this.#stopOnError(() => this.#sendRound(round));
      this.#queue = round.concat(wanted, this.#queue);
    }
    this.#serving = undefined;
  }

  /**
   * Returns how many requests go in the next round. After a hang, a port on a pipe gets one at a time, so that the
   * next hang's cause is obvious.
   */
  #roundSize(wanted: readonly QueuedRequest[]): number {
    const requests = wanted.map(({ request }) => request);
    const room = this.port.roomFor?.(requests) ?? (this.#hung.size > 0 ? 1 : requests.length);
    return Math.min(room, countWithin(requests, costOf, this.maxRoundCost));
  }

  async #stopOnError(step: () => Promise<unknown>): Promise<void> {
    try {
      await step();
    } catch (error) {
      // A system error, such as a full disk, also stops the session.
      const message = `The conversation with the port failed: ${(error as NodeJS.ErrnoException).code ?? error}.`;
      this.stoppedBy ??= error instanceof PortError ? error : new PortError("broken", message);
      await this.#kill();
    }
  }

  /** Sends a round, and removes each request that it settles from `round`. The caller queues the rest again. */
  async #sendRound(round: QueuedRequest[]): Promise<void> {
    const requests = round.map(({ request }) => request);
    await this.#connect();
    const [history, length] = [this.history, this.history.length];
    const fatalError = await this.#exchange(requests, (reply) => round.shift()?.settle(reply));
    if (!fatalError) return;

    const unanswered = round.map(({ request }) => request);
    const fault =
      fatalError.errorKind === "crash"
        ? await this.#traceCrash(fatalError, unanswered)
        : await this.#traceStall(fatalError, history.slice(0, length), requests, unanswered);
    if (!fault) return;
    const culprit = unanswered.indexOf(fault.details.request as Request);
    // If the request that hangs seemed to be answered already, the port skipped it, and it took the next one's answer.
    const isSkipped = culprit < 0 && fault.errorKind === "hang";
    const error = isSkipped ? new PortError("skipped", fault.message, fault.details) : fault;
    const [blamed] = round.splice(Math.max(culprit, 0), 1);
    blamed.settle(error);
    if (isSkipped) this.stoppedBy = error;
    if (fault.errorKind === "hang") this.#hung.add(functionOf(blamed.request));
    else this.warnings.add("The port was started again after a crash. Its coverage must add up across starts.");
  }

  /**
   * Finds the request that caused a crash, by resending `unanswered`. A crash is always the port's fault, so if it does
   * not recur, this returns the original error, which blames the first unanswered request.
   */
  async #traceCrash(crash: PortError, unanswered: Request[]): Promise<PortError> {
    if (unanswered.length === 1) return crash;
    const history = this.history;
    let traced: PortError | undefined;
    await this.#stopOnError(async () => {
      traced = await this.#findCulprit(unanswered);
    });
    if (traced?.errorKind === "crash") return traced;
    // Restore the crashed process's history, since the explanation needs the requests that led up to the crash.
    await this.#kill();
    this.history = history;
    return crash;
  }

  /**
   * Decides who is to blame for a stall, by resending requests to a new process. If one request reproduces it alone,
   * returns that error. If they all succeed, blames the machine and returns undefined. If they stall again but no
   * single request does, tries again, and throws after MAX_STALLS.
   */
  async #traceStall(
    first: PortError,
    earlier: Request[],
    round: Request[],
    unanswered: Request[],
  ): Promise<PortError | undefined> {
    // A port that has hung before is not given a second chance, which would cost another full timeout.
    if (this.#hung.size > 0 && round.length === 1 && first.errorKind === "hang") return first;
    let suspect = await this.#findCulprit(unanswered);
    // If the suspect was the first request of the new process, it has already reproduced the stall on its own.
    if (suspect && this.history.length === 0) return suspect;
    for (let stall = first; ; ) {
      suspect ??= await this.#sendAgain(earlier, round);
      const fault = suspect && (await this.#reproduce(suspect));
      if (fault) return fault;
      this.#countStall(stall);
      if (!suspect) return undefined;
      [stall, suspect] = [suspect, undefined];
    }
  }

  /** Resends requests so as to isolate the one that ends the process. Returns its error, or undefined if none does. */
  #findCulprit(requests: readonly Request[]): Promise<PortError | undefined> {
    return (this.port.isBatch ? searchByHalves : searchOneByOne)((some) => this.#exchange(some), requests);
  }

  /** Sends a new process everything that the stalled one had been sent. */
  async #sendAgain(earlier: readonly Request[], round: readonly Request[]): Promise<PortError | undefined> {
    await this.#kill();
    if (this.port.isBatch) return this.#exchange(round);
    return (await this.#exchange(earlier)) ?? this.#findCulprit(round);
  }

  /** Sends the suspect's request alone, and returns the error if it ends the process again. A crash is not retried. */
  async #reproduce(suspect: PortError): Promise<PortError | undefined> {
    return suspect.errorKind === "crash" ? suspect : this.#exchange([suspect.details.request as Request]);
  }

  #countStall({ errorKind, details }: PortError): void {
    const what = errorKind === "hang" ? "stalled" : "was killed from outside";
    if (++this.#stalls > MAX_STALLS) {
      const message =
        `The port ${what}, after ${MAX_STALLS} earlier stalls or kills. No single request brings this about. ` +
        "The machine may be overloaded, or the port may run out of something as it serves requests.";
      throw new PortError("broken", message, details);
    }
    const nth = ["once", "a second time", "a third time"][this.#stalls - 1];
    this.warnings.add(`The port ${what} ${nth}, and its requests were sent again to a fresh process.`);
  }

  /** Sends requests, and returns the error that ended the process, if any. Throws if no answer can be trusted. */
  async #exchange(requests: readonly Request[], onReply?: (reply: Reply) => void): Promise<PortError | undefined> {
    const connection = await this.#connect();
    let answered = 0;
    const fatalError = await connection.exchange(requests, (reply) => {
      this.#addToHistory(requests[answered++]);
      onReply?.(reply);
    });
    if (fatalError?.errorKind === "surplus" || fatalError?.errorKind === "broken") throw fatalError;
    if (fatalError) await this.#kill();
    else if (this.port.isBatch) await this.#close();
    return fatalError;
  }

  #addToHistory(request: Request): void {
    if (this.#historyCost > MAX_HISTORY_COST) {
      this.history = this.history.slice(this.history.length >> 1);
      this.#historyCost = this.history.reduce((sum, one) => sum + costOf(one), 0);
    }
    this.history.push(request);
    this.#historyCost += costOf(request);
  }

  async #connect(): Promise<Connection> {
    if (this.stoppedBy) throw this.stoppedBy;
    if (this.#connection) return this.#connection;
    this.#connection = await this.port.connect().catch(async (error) => {
      if (error.errorKind !== "hang" && error.errorKind !== "killed") throw error;
      const connection = await this.port.connect().catch((again) => {
        throw again instanceof PortError ? new PortError("broken", again.message, again.details) : again;
      });
      this.#connection = connection;
      this.#countStall(error);
      return connection;
    });
    this.history = [];
    this.#historyCost = 0;
    return this.#connection;
  }

  async #close(): Promise<void> {
    const connection = this.#connection;
    this.#connection = undefined;
    const fault = await connection?.close();
    if (!fault) return;
    if (fault.errorKind === "hang") {
      this.warnings.add(fault.message);
    } else if (fault.errorKind === "killed" && !this.#wasKilledAtExit) {
      // A kill may have come from outside. Resend the same requests, and blame the port only if it happens again.
      this.#wasKilledAtExit = true;
      const { history } = this;
      if (!(await this.#exchange(history))) await this.#close();
      if (!this.failedAtExit) this.#countStall(fault);
    } else {
      const error = new PortError("crash", fault.message, { ...fault.details, cause: FAILS_AT_EXIT });
      this.failedAtExit ??= { error, history: this.history };
    }
  }

  async #kill(): Promise<void> {
    const connection = this.#connection;
    this.#connection = undefined;
    await connection?.kill();
  }
}

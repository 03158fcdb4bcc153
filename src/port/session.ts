// A port across the lives of its process. Only a session starts or ends one, and it forgets no request.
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
import { byHalves, oneByOne } from "./culprit.ts";
import { costOf, functionOf, type Request } from "./request.ts";

interface Pending {
  readonly request: Request;
  readonly isWanted: () => boolean;
  readonly settle: (reply: Reply | NotSent) => void;
}

/** Stalls and kills from outside that are put down to the machine. With one more, nothing can be said of the port. */
const MOST_STALLS = 3;
/** The history is cut to its later half at this cost, which is a little more than that of a whole default check. */
const LONGEST_HISTORY = 6e6;

export class Session {
  readonly port: Port;
  readonly warnings = new Set<string>();
  /** The requests that the current process has answered. An array that was read here is only ever added to. */
  history: Request[] = [];
  /** Why no more requests are sent: the conversation with the port is broken. */
  stoppedBy?: PortError;
  /** The first process that gave all its answers and then ended badly, and what it had been sent. */
  failedAtExit?: { error: PortError; history: Request[] };
  #historyCost = 0;
  #connection?: Connection;
  #queue: Pending[] = [];
  #serving?: Promise<void>;
  #stalls = 0;
  readonly #hung = new Set<FunctionName>();
  readonly #asksAfterHang: boolean;
  #wasKilledAtExit = false;

  constructor(port: Port, { asksAfterHang = false } = {}) {
    this.port = port;
    this.#asksAfterHang = asksAfterHang;
  }

  /** Whether a function is asked no more. After one hang, each further one would cost the whole wait again. */
  hasGivenUpOn(name: FunctionName): boolean {
    return !this.#asksAfterHang && this.#hung.has(name);
  }

  /**
   * Requests that are asked in one turn of the event loop go to the port as one round, in their order.
   * A request is not sent if `isWanted` says no when its round begins.
   */
  readonly ask = (request: Request, isWanted = (): boolean => true): Promise<Answer> =>
    new Promise((resolve, reject) => {
      const settle = (reply: Reply | NotSent): void => (reply instanceof Error ? reject(reply) : resolve(reply));
      this.#queue.push({ request, isWanted, settle });
      this.#serving ??= this.#serve();
    });

  /** Like `ask`, but where the conversation is broken, it rejects with what broke it. */
  readonly demand = (request: Request): Promise<Answer> =>
    this.ask(request).catch((error) => Promise.reject((error instanceof NotSent && this.stoppedBy) || error));

  /** What went wrong with the conversation, or else with the end of a process. */
  get fault(): PortError | undefined {
    return this.stoppedBy ?? this.failedAtExit?.error;
  }

  /** Starts the port ahead of any request. */
  async start(): Promise<void> {
    if (!this.stoppedBy) await this.#stopOnError(() => this.#connect());
  }

  /** Closes the process's input, and waits for its end. Only then is it certain that it gave no surplus answer. */
  async finish(): Promise<void> {
    await this.#serving;
    await this.#stopOnError(() => this.#close());
  }

  /** Kills the process, so that it writes no coverage. The next request goes to a fresh one. */
  async abandon(): Promise<void> {
    await this.#serving;
    await this.#kill();
  }

  /** Ends the session at once, whatever is under way. */
  async abort(): Promise<void> {
    this.stoppedBy ??= new PortError("broken", "The port has been closed.");
    await this.#kill();
    await this.#serving;
  }

  async #serve(): Promise<void> {
    for (await nextTurn(); this.#queue.length > 0; await nextTurn()) {
      const wanted: Pending[] = [];
      for (const pending of this.#queue.splice(0)) {
        const mayBeSent = !this.stoppedBy && !this.hasGivenUpOn(functionOf(pending.request));
        if (mayBeSent && pending.isWanted()) wanted.push(pending);
        else pending.settle(new NotSent("The run stopped before this request."));
      }
      const round = wanted.splice(0, this.#roomFor(wanted));
      if (round.length > 0) await this.#stopOnError(() => this.#sendRound(round));
      this.#queue = round.concat(wanted, this.#queue);
    }
    this.#serving = undefined;
  }

  /** A port that is known to hang gets one request at a time, so that its next hang needs no tracing. */
  #roomFor(wanted: readonly Pending[]): number {
    return this.port.roomFor?.(wanted.map(({ request }) => request)) ?? (this.#hung.size > 0 ? 1 : wanted.length);
  }

  async #stopOnError(step: () => Promise<unknown>): Promise<void> {
    try {
      await step();
    } catch (error) {
      // An error of the system, such as a full disk, leaves the port unchecked as well.
      const message = `The conversation with the port failed: ${(error as NodeJS.ErrnoException).code ?? error}.`;
      this.stoppedBy ??= error instanceof PortError ? error : new PortError("broken", message);
      await this.#kill();
    }
  }

  /** Takes each request that it settles out of `round`. The others are sent again. */
  async #sendRound(round: Pending[]): Promise<void> {
    const requests = round.map(({ request }) => request);
    await this.#connect();
    const [history, length] = [this.history, this.history.length];
    const ending = await this.#exchange(requests, (reply) => round.shift()?.settle(reply));
    if (!ending) return;

    const unanswered = round.map(({ request }) => request);
    const fault =
      ending.errorKind === "crash"
        ? await this.#traceCrash(ending, unanswered)
        : await this.#traceStall(ending, history.slice(0, length), requests, unanswered);
    if (!fault) return;
    const culprit = unanswered.indexOf(fault.details.request as Request);
    const isSkipped = culprit < 0 && fault.errorKind === "hang";
    const error = isSkipped ? new PortError("skipped", fault.message, fault.details) : fault;
    const [blamed] = round.splice(Math.max(culprit, 0), 1);
    blamed.settle(error);
    if (isSkipped) this.stoppedBy = error;
    if (fault.errorKind === "hang") this.#hung.add(functionOf(blamed.request));
    else this.warnings.add("The port was started again after a crash. Its coverage must add up across starts.");
  }

  /** A crash is the port's own, even if it never comes again. Then the first unanswered request takes the blame. */
  async #traceCrash(crash: PortError, unanswered: Request[]): Promise<PortError> {
    if (unanswered.length === 1) return crash;
    const history = this.history;
    let traced: PortError | undefined;
    await this.#stopOnError(async () => {
      traced = await this.#whichRequest(unanswered);
    });
    if (traced?.errorKind === "crash") return traced;
    // Whoever explains this crash needs the requests that led up to it.
    await this.#kill();
    this.history = history;
    return crash;
  }

  /**
   * A hang or a kill is the port's fault where one request brings it about on a fresh process. It is the machine's
   * where all of the same requests then go through, and there is no fault to give.
   */
  async #traceStall(
    first: PortError,
    earlier: Request[],
    round: Request[],
    unanswered: Request[],
  ): Promise<PortError | undefined> {
    if (this.#hung.size > 0 && round.length === 1 && first.errorKind === "hang") return first;
    let suspect = await this.#whichRequest(unanswered);
    // If the suspect was the first request of its process, then it has stalled a second time, and all by itself.
    if (suspect && this.history.length === 0) return suspect;
    for (let stall = first; ; ) {
      suspect ??= await this.#sendAgain(earlier, round);
      const fault = suspect && (await this.#comesAgain(suspect));
      if (fault) return fault;
      this.#countStall(stall);
      if (!suspect) return undefined;
      [stall, suspect] = [suspect, undefined];
    }
  }

  /** Sends requests in a way that leaves no doubt which of them ends the process, if any does. */
  #whichRequest(requests: readonly Request[]): Promise<PortError | undefined> {
    return (this.port.isBatch ? byHalves : oneByOne)((some) => this.#exchange(some), requests);
  }

  /** Gives a fresh process all that the stalled one had been sent. */
  async #sendAgain(earlier: readonly Request[], round: readonly Request[]): Promise<PortError | undefined> {
    await this.#kill();
    if (this.port.isBatch) return this.#exchange(round);
    return (await this.#exchange(earlier)) ?? this.#whichRequest(round);
  }

  /** What ends a fresh process that gets the suspect's request alone. A crash needs no second showing. */
  async #comesAgain(suspect: PortError): Promise<PortError | undefined> {
    return suspect.errorKind === "crash" ? suspect : this.#exchange([suspect.details.request as Request]);
  }

  #countStall({ errorKind, details }: PortError): void {
    const what = errorKind === "hang" ? "stalled" : "was killed from outside";
    if (++this.#stalls > MOST_STALLS) {
      const message =
        `The port ${what}, after ${MOST_STALLS} earlier stalls or kills. No single request brings this about. ` +
        "The machine may be overloaded, or the port may run out of something as it serves requests.";
      throw new PortError("broken", message, details);
    }
    const nth = ["once", "a second time", "a third time"][this.#stalls - 1];
    this.warnings.add(`The port ${what} ${nth}, and its requests were sent again to a fresh process.`);
  }

  /** Gives what ended the process, if anything did. Throws where the conversation is broken. */
  async #exchange(requests: readonly Request[], onReply?: (reply: Reply) => void): Promise<PortError | undefined> {
    const connection = await this.#connect();
    let answered = 0;
    const ending = await connection.exchange(requests, (reply) => {
      this.#remember(requests[answered++]);
      onReply?.(reply);
    });
    if (ending?.errorKind === "surplus" || ending?.errorKind === "broken") throw ending;
    if (ending) await this.#kill();
    else if (this.port.isBatch) await this.#close();
    return ending;
  }

  #remember(request: Request): void {
    if (this.#historyCost > LONGEST_HISTORY) {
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
      // Like any kill from outside, it is the port's own doing only if it comes again.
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

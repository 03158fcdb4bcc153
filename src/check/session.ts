// A port across the lives of its process. Only a session starts or ends one, and it forgets no request.
import { nextTurn } from "../port/clock.ts";
import { type Connection, type Port, PortError, type Reply } from "../port/connection.ts";
import { costOf, type Request } from "../port/request.ts";
import { byHalves, oneByOne } from "./trace.ts";

interface Pending {
  readonly request: Request;
  readonly isWanted: () => boolean;
  readonly settle: (reply: Reply) => void;
}

/** Stalls and kills from outside that are put down to the machine. With one more, nothing can be said of the port. */
const MOST_MISHAPS = 3;
/** The history is cut to its later half at this cost, which is a little more than that of a whole default check. */
const LONGEST_HISTORY = 4e6;

const notSent = (): PortError => new PortError("not-sent", "The run stopped before this request.");

export class Session {
  readonly port: Port;
  readonly warnings = new Set<string>();
  /** The requests that the current process has answered. An array that was read here is only ever added to. */
  history: Request[] = [];
  /** Why no more requests are sent: the port hangs, or the conversation with it is broken. */
  stoppedBy?: PortError;
  #historyCost = 0;
  #connection?: Connection;
  #queue: Pending[] = [];
  #serving?: Promise<void>;
  #mishaps = 0;

  constructor(port: Port) {
    this.port = port;
  }

  /**
   * Requests that are asked in one turn of the event loop go to the port as one round, in their order.
   * A request is not sent if `isWanted` says no when its round begins.
   */
  readonly ask = (request: Request, isWanted = (): boolean => true): Promise<Float64Array> =>
    new Promise((resolve, reject) => {
      const settle = (reply: Reply): void => (reply instanceof PortError ? reject(reply) : resolve(reply));
      this.#queue.push({ request, isWanted, settle });
      this.#serving ??= this.#serve();
    });

  /** Starts the port ahead of any request. */
  async start(): Promise<void> {
    await this.#stopOnError(() => this.#connect());
  }

  /** Closes the process's input. Only its end shows that it gave no surplus answer, and so that none was shifted. */
  async finish(): Promise<void> {
    await this.#serving;
    await this.#stopOnError(() => this.#close());
  }

  /** Kills the process, so that it writes no coverage. The next request goes to a fresh one. */
  async abandon(): Promise<void> {
    await this.#serving;
    await this.#kill();
  }

  async #serve(): Promise<void> {
    for (await nextTurn(); this.#queue.length > 0; await nextTurn()) {
      const round: Pending[] = [];
      for (const pending of this.#queue.splice(0)) {
        if (!this.stoppedBy && pending.isWanted()) round.push(pending);
        else pending.settle(notSent());
      }
      if (round.length > 0) await this.#stopOnError(() => this.#sendRound(round));
      this.#queue = round.concat(this.#queue);
    }
    this.#serving = undefined;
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
    const earlier = this.history.slice();
    const ending = await this.#exchange(requests, (reply) => round.shift()?.settle(reply));
    if (!ending) return;

    const unanswered = round.map(({ request }) => request);
    const fault =
      ending.trouble === "crash"
        ? await this.#traceCrash(ending, unanswered)
        : await this.#traceMishap(ending, earlier, requests, unanswered);
    if (!fault) return;
    const culprit = unanswered.indexOf(fault.details.request as Request);
    const isSkipped = culprit < 0 && fault.trouble === "hang";
    const error = isSkipped ? new PortError("skipped", fault.message, fault.details) : fault;
    round.splice(Math.max(culprit, 0), 1)[0].settle(error);
    // Every further hang would cost the whole wait again.
    if (fault.trouble === "hang") this.stoppedBy = error;
    else this.warnings.add("The port was started again after a crash. Its coverage must add up across starts.");
  }

  /** A crash is the port's own, even if it never comes again. Then the first unanswered request takes the blame. */
  async #traceCrash(crash: PortError, unanswered: Request[]): Promise<PortError> {
    if (unanswered.length === 1) return crash;
    const history = this.history;
    let traced: PortError | undefined;
    await this.#stopOnError(async () => {
      traced = await this.#find(unanswered);
    });
    if (traced?.trouble === "crash") return traced;
    // Whoever explains this crash needs the requests that led up to it.
    await this.#kill();
    this.history = history;
    return crash;
  }

  /**
   * A hang or a kill is the port's fault where one request brings it about on a fresh process. It is the machine's
   * where all of the same requests then go through, and there is no fault to give.
   */
  async #traceMishap(
    first: PortError,
    earlier: Request[],
    round: Request[],
    unanswered: Request[],
  ): Promise<PortError | undefined> {
    let ending = await this.#find(unanswered);
    for (let isFirstTry = true; ; isFirstTry = false) {
      if (ending) {
        const wasAlone = this.history.length === 0 && (isFirstTry || !this.port.isBatch);
        const again =
          wasAlone || ending.trouble === "crash" ? ending : await this.#exchange([ending.details.request as Request]);
        if (again) return again;
      }
      if (isFirstTry) this.#countMishap(first);
      if (ending) this.#countMishap(ending);
      else if (!isFirstTry) return undefined;
      await this.#kill();
      ending = this.port.isBatch
        ? await this.#exchange(round)
        : ((await this.#exchange(earlier)) ?? (await this.#find(round)));
    }
  }

  #find(requests: readonly Request[]): Promise<PortError | undefined> {
    return (this.port.isBatch ? byHalves : oneByOne)((some) => this.#exchange(some), requests);
  }

  #countMishap({ trouble, details }: PortError): void {
    const what = trouble === "hang" ? "stalled" : "was killed from outside";
    if (++this.#mishaps > MOST_MISHAPS) {
      const message =
        `The port ${what}, and ${MOST_MISHAPS} stalls or kills had gone before. No single request brings this about. ` +
        "The machine may be overloaded, or the port may run out of something as it serves requests.";
      throw new PortError("broken", message, details);
    }
    const nth = ["once", "a second time", "a third time"][this.#mishaps - 1];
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
    if (ending?.trouble === "surplus" || ending?.trouble === "broken") throw ending;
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
    if (this.#connection) return this.#connection;
    this.#connection = await this.port.connect().catch(async (error) => {
      if (error.trouble !== "hang" && error.trouble !== "killed") throw error;
      const connection = await this.port.connect().catch((again) => {
        throw again instanceof PortError ? new PortError("broken", again.message, again.details) : again;
      });
      this.#connection = connection;
      this.#countMishap(error);
      return connection;
    });
    this.history = [];
    this.#historyCost = 0;
    return this.#connection;
  }

  async #close(): Promise<void> {
    const connection = this.#connection;
    this.#connection = undefined;
    const warning = await connection?.close();
    if (warning) this.warnings.add(warning);
  }

  async #kill(): Promise<void> {
    const connection = this.#connection;
    this.#connection = undefined;
    await connection?.kill();
  }
}

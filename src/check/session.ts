// A port across the lives of its process.
import { type Ask, type Connection, type Port, PortError } from "../port/connection.ts";
import type { Request } from "../port/request.ts";

/** Starts that a search may spend. A port that starts slowly gets few, and so may get longer findings. */
const STARTS = { least: 4, most: 100, withinMs: 12_000 };

export class Session {
  readonly port: Port;
  readonly warnings = new Set<string>();
  /** Every request that the current process has been sent. */
  log: Request[] = [];
  hangs = 0;
  #connection?: Connection;
  #alive = false;
  #finished = false;
  #starts = 0;
  #startingMs = 0;

  constructor(port: Port) {
    this.port = port;
  }

  /** Whether a search that needs restarts may go on. Confirming a finding always may. */
  get canRestart(): boolean {
    return this.#starts < (this.#startingMs < STARTS.withinMs ? STARTS.most : STARTS.least);
  }

  get alive(): boolean {
    return this.#alive;
  }

  /** Sends at once, so that requests keep their order. Call `ready` first. */
  readonly ask: Ask = (request) => {
    if (!this.#connection) return Promise.reject(new PortError("dropped", "The port is not running."));
    this.log.push(request);
    return this.#connection.ask(request).catch((error) => {
      const trouble = error instanceof PortError && error.trouble;
      if (trouble === "hang") this.hangs++;
      if (trouble === "hang" || trouble === "crash") this.#alive = false;
      throw error;
    });
  };

  async ready(): Promise<void> {
    if (!this.#alive) await this.fresh();
  }

  /** A process that has been asked nothing yet. */
  async fresh(): Promise<void> {
    if (this.#alive && this.log.length === 0) return;
    await (this.#finished ? this.abandon() : this.end());
    const began = performance.now();
    this.#connection = await this.port.connect();
    this.#startingMs += performance.now() - began;
    this.#starts++;
    this.#alive = true;
    this.log = [];
  }

  #release(): Connection | undefined {
    const connection = this.#connection;
    this.#connection = undefined;
    this.#alive = false;
    return connection;
  }

  /** Closes the process's input. Throws where it turns out to have given surplus answers. */
  async end(): Promise<void> {
    const warning = await this.#release()?.close();
    if (warning) this.warnings.add(warning);
  }

  /** Ends the process that ran the checks. Later ones are killed, lest they overwrite the coverage that it wrote. */
  async finish(): Promise<void> {
    if (this.#finished) return;
    this.#finished = true;
    await this.end();
  }

  async abandon(): Promise<void> {
    await this.#release()?.kill();
  }
}

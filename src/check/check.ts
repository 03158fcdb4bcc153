import type { Request } from "../port/request.ts";
import type { Judge } from "./judge/flaw.ts";
import type { Knowledge } from "./judge/identify.ts";
import type { Settings } from "./options.ts";
import type { Session } from "./session.ts";

export interface Context {
  readonly settings: Settings;
  readonly session: Session;
  readonly knowledge: Knowledge;
}

export interface Check {
  readonly id: string;
  readonly title: string;
  /** Whether it needs to know where the port's draws come from. */
  readonly needsDraws: boolean;
  /** Gives the reason where it does not apply to this port. */
  readonly skip?: (context: Context) => string | false;
  readonly cases: (context: Context) => Request[] | Promise<Request[]>;
  /** Without one, each case is compared with the reference. */
  readonly judge?: (context: Context) => Judge;
  /** A failure is reported as it is found: judging it took a fresh process already. */
  readonly confirmsItself?: boolean;
}

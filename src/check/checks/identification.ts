// The step of a check that finds out where the port's draws come from.
import { type Ask, PortError } from "../../port/connection.ts";
import { askFields, FIELDS } from "../../port/fields.ts";
import { type Named, spelledAs } from "../../port/named.ts";
import type { Request } from "../../port/request.ts";
import { watch } from "../judge/attempt.ts";
import { measureClockOrigin } from "../judge/clock-origin.ts";
import { identifyDraws } from "../judge/identify.ts";
import { type DrawProfile, UNIDENTIFIED } from "../judge/profile.ts";
import { STALE_RECORDING, whyStale } from "../judge/stale.ts";
import type { Plan } from "../plan/plan.ts";
import { acceptedFields, type Recording } from "../plan/recording.ts";
import { CONVERSATION, functionsOf } from "../plan/selection.ts";
import type { Dispatcher } from "./dispatcher.ts";

/** The profile, and what came of the probes behind it. Those are judged along with the checks. */
export interface Identification {
  readonly profile: DrawProfile;
  readonly answers: ReadonlyMap<Request, Float64Array>;
  readonly errors: readonly PortError[];
  /** Whether a probe was never sent. */
  readonly isCutShort: boolean;
}

function staleness(listed: Named, { fields }: Recording): PortError[] {
  const message = whyStale("field", fields, spelledAs(fields, listed));
  return message ? [new PortError("broken", message, { request: FIELDS, cause: STALE_RECORDING })] : [];
}

/** The port need not answer `random` or `fields`. */
function isOptional({ trouble, details: { request } }: PortError): boolean {
  return trouble === "unsupported" && (request?.name === "random" || request?.name === "fields");
}

/** A recording is compared on whatever draws it has. So this asks only for the port's fields and its clock's start. */
async function identifyAgainst(recording: Recording, ask: Ask): Promise<Identification> {
  const further = acceptedFields(recording);
  const withFields: Ask = (request) => ask({ ...request, further } as Request);
  const [fields, clock] = await Promise.all([watch(ask, askFields), watch(withFields, measureClockOrigin)]);
  const errors = [
    ...staleness(fields.result ?? {}, recording),
    ...fields.errors.filter((error) => !isOptional(error)),
    // The probes of the clock are not recorded, so the team's own simulator may refuse them too.
    ...clock.errors.filter(({ trouble }) => trouble !== "error"),
  ];
  const profile = { ...UNIDENTIFIED, clockOrigin: clock.result ?? 0 };
  return { profile, answers: new Map(), errors, isCutShort: fields.isCutShort || clock.isCutShort };
}

export async function identifyPort(dispatcher: Dispatcher, { settings, selection }: Plan): Promise<Identification> {
  const isNeeded = functionsOf(selection).includes("simulate");
  if (isNeeded && settings.recording) return identifyAgainst(settings.recording, dispatcher.askFor(CONVERSATION));
  const { result, answers, errors, isCutShort } = await watch(dispatcher.askFor(CONVERSATION), async (ask) =>
    isNeeded ? identifyDraws(ask, settings.depth, settings.seed) : UNIDENTIFIED,
  );
  return { profile: result ?? UNIDENTIFIED, answers, errors: errors.filter((error) => !isOptional(error)), isCutShort };
}

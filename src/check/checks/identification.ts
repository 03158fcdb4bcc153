// The step before the checks. It finds out what their cases depend on, such as where the port's draws come from.
import type { PortError } from "../../port/connection.ts";
import { UNIDENTIFIED } from "../judge/profile.ts";
import { CONVERSATION, functionsOf } from "../plan/selection.ts";
import type { Dispatcher } from "./dispatcher.ts";
import type { Plan } from "./plan.ts";
import type { Identification } from "./reference.ts";

const NOTHING_ASKED: Identification = { profile: UNIDENTIFIED, answers: new Map(), errors: [], isCutShort: false };

/** The port need not answer `random` or `fields`. */
function isOptional({ trouble, details: { request } }: PortError): boolean {
  return trouble === "unsupported" && (request?.name === "random" || request?.name === "fields");
}

export async function identifyPort(dispatcher: Dispatcher, plan: Plan): Promise<Identification> {
  if (!functionsOf(plan.selection).includes("simulate")) return NOTHING_ASKED;
  const found = await plan.reference.identify(dispatcher.askFor(CONVERSATION), plan.settings);
  return { ...found, errors: found.errors.filter((error) => !isOptional(error)) };
}

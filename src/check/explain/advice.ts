// What to do about a finding, beside fixing it, in the words of whoever called holcheck.
import { optionFor } from "../../port/caller.ts";
import { ALLOWABLE } from "../plan/allowable.ts";
import type { Plan } from "../plan/plan.ts";
import type { Finding } from "../report.ts";
import { meets } from "../verdict.ts";

function adviceFor({ cause, verdict }: Finding, { settings: { caller, require }, command }: Plan): string[] {
  if (meets(verdict, require)) return [];
  if (cause && Object.hasOwn(ALLOWABLE, cause)) {
    return [`If that is on purpose, pass ${optionFor(caller, "allow", cause)}.`];
  }
  if (verdict === "close") return ["docs/porting.md lists the ways in which each language loses a bit."];
  if (verdict !== "equivalent") return [];
  const keep = `To keep the port's draws, pass ${optionFor(caller, "require", "equivalent")}.`;
  if (cause) return [keep];
  const generator = command
    ? "docs/porting.md works through Go's generator for seed 1."
    : "Go's generator is `goRandom`, from holcheck.";
  return [generator, keep];
}

export function withAdvice(finding: Finding, plan: Plan): Finding {
  const advice = adviceFor(finding, plan).join(" ");
  return advice ? { ...finding, advice } : finding;
}

import { CHECKS } from "./checks.ts";
import type { Settings } from "./options.ts";

/** Runs whatever is selected, since no other check means anything without it. */
export const CONVERSATION = {
  id: "protocol/conversation",
  title: "The port starts, and answers each request once and in full",
};

export const ALL_CHECKS: readonly { id: string; title: string }[] = [CONVERSATION, ...CHECKS];

/** The ids that an id, a group or a pattern with `*` stands for. */
function matching(option: string, pattern: string): string[] {
  const source = pattern
    .replace(/\/$/, "")
    .replace(/[^\w*]/g, "\\$&")
    .replace(/\*+/g, ".*");
  const ids = ALL_CHECKS.map(({ id }) => id);
  const found = ids.filter((id) => new RegExp(`^${source}(/|$)`, "i").test(id));
  if (found.length > 0) return found;
  const near = ids.find((id) => pattern !== "" && id.includes(pattern));
  throw new RangeError(
    `${option} "${pattern}" matches no check. ${near ? `Did you mean ${near}?` : "`holcheck check --list` names them."}`,
  );
}

export function selectChecks({ only, skip }: Pick<Settings, "only" | "skip">): Set<string> {
  const selected = new Set(
    only.length > 0 ? only.flatMap((pattern) => matching("only", pattern)) : CHECKS.map(({ id }) => id),
  );
  for (const id of skip.flatMap((pattern) => matching("skip", pattern))) selected.delete(id);
  if (selected.size === 0) throw new RangeError("skip leaves no check to run.");
  return selected.add(CONVERSATION.id);
}

// What the checker owes each port of the zoo.
import { expect, test } from "vitest";
import { functionPort } from "../../src/port/functions.ts";
import { parseRequest, sizeOf } from "../../src/port/request.ts";
import { build, checkEdited, KINDS, LONG } from "./build.ts";
import { FAULTY } from "./faulty.ts";

/** A fresh port must answer a finding's requests as the finding says. */
async function expectShownAgain(finding, edits, kind) {
  const { ask } = await functionPort(build(edits, kind), 10).connect();
  const answers = await Promise.allSettled(finding.requests.map((line) => ask(parseRequest(line))));
  const last = answers.at(-1);
  if (finding.stage === "answer") return expect(last.status).toBe("rejected");
  const window = [...last.value.slice(finding.offset, finding.offset + finding.actual.length)];
  expect(window.map(String)).toEqual(finding.actual.map(String));
  expect(finding.actual).not.toEqual(finding.expected);
}

/** Few generated cases, and the long runs only where the short ones find nothing. */
export async function checkQuickly(edits, kind) {
  const short = await checkEdited(edits, kind, { runs: 10, skip: LONG });
  return short.verdict === "wrong" ? short : checkEdited(edits, kind, { runs: 10, only: LONG });
}

export function testFaultyPorts(label, check = checkEdited) {
  const kind = KINDS[label];
  const drawsKnown = kind.random !== false;
  const ports = FAULTY.filter(({ needsDraws }) => drawsKnown || !needsDraws);
  test.each(ports)(`a port with ${label} that $name is wrong, in one finding`, async ({ edits, cause }) => {
    const { verdict, findings } = await check(edits, kind);
    expect(verdict).toBe("wrong");
    expect(findings).toHaveLength(1);
    // Delays alone cannot tell every cause from the others, but must never suggest a false one.
    expect(drawsKnown ? [cause] : [cause, null]).toContain(findings[0].cause);
    if (cause && drawsKnown)
      expect(sizeOf(parseRequest(findings[0].requests.at(-1)))).toBeLessThanOrEqual(cause === "seed-ignored" ? 64 : 3);
    await expectShownAgain(findings[0], edits, kind);
  });
}

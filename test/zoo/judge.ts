// What the checker owes each port of the zoo.
import { expect, test } from "vitest";
import { PortError } from "../../src/port/connection.ts";
import { functionPort } from "../../src/port/functions.ts";
import { parseRequest, sizeOf } from "../../src/port/request.ts";
import { build, checkEdited, KINDS } from "./build.ts";
import { canShow, FAULTY } from "./faulty.ts";

async function repliesTo(lines, edits, kind) {
  const replies = [];
  const connection = await functionPort(build(edits, kind), 10).connect();
  await connection.exchange(lines.map(parseRequest), (reply) => replies.push(reply));
  return replies;
}

/** A fresh port must answer a finding's requests as the finding says. */
async function expectShownAgain(finding, edits, kind) {
  const last = (await repliesTo(finding.requests, edits, kind)).at(-1);
  if (finding.stage === "answer") return expect(last).toBeInstanceOf(PortError);
  const window = [...last.slice(finding.offset, finding.offset + finding.actual.length)];
  expect(window.map(String)).toEqual(finding.actual.map(String));
  expect(finding.actual).not.toEqual(finding.expected);
}

export function testFaultyPorts(label, options = {}) {
  const kind = KINDS[label];
  const drawsKnown = kind.random !== false;
  const ports = FAULTY.filter((port) => canShow(port, kind, options.depth));
  test.each(ports)(`a port with ${label} that $name is wrong, in one finding`, async ({ name, edits, cause }) => {
    const { verdict, findings } = await checkEdited(edits, kind, options);
    expect(verdict).toBe("wrong");
    expect(findings).toHaveLength(1);
    // Delays alone cannot tell every cause from the others, but must never suggest a false one.
    expect(drawsKnown ? [cause] : [cause, null]).toContain(findings[0].cause);
    if (cause && drawsKnown && !name.includes("long runs"))
      expect(sizeOf(parseRequest(findings[0].requests.at(-1)))).toBeLessThanOrEqual(cause === "seed-ignored" ? 64 : 3);
    await expectShownAgain(findings[0], edits, kind);
  });
}

// What the checker owes each port of the zoo.
import { describe, expect, test } from "vitest";
import { PortError } from "../../src/port/connection.ts";
import { functionPort } from "../../src/port/functions.ts";
import { parseRequest, sizeOf } from "../../src/port/request.ts";
import { once } from "../support.ts";
import { build, checkEdited, KINDS } from "./build.ts";
import { canShow, FAULTY } from "./faulty.ts";

async function repliesTo(lines, edits, kind) {
  const replies = [];
  const connection = await functionPort(build(edits, kind), 10).connect();
  await connection.exchange(lines.map(parseRequest), (reply) => replies.push(reply));
  return replies;
}

/** A fresh port must answer a finding's requests as the finding says, and its nearest request as the reference does. */
export async function expectTrue(finding, edits, kind) {
  const last = (await repliesTo(finding.requests, edits, kind)).at(-1);
  if (finding.stage === "answer" || last instanceof PortError) return expect(last).toBeInstanceOf(PortError);
  const window = [...last.slice(finding.offset, finding.offset + finding.actual.length)];
  expect(window.map(String)).toEqual(finding.actual.map(String));
  expect(finding.actual).not.toEqual(finding.expected);
  for (const { message, actual } of finding.messages) expect(String(actual)).toBe(String(last[message]));
  if (!finding.nearest || kind.generator !== "go" || finding.part === "generator" || finding.basis) return;
  const [[own], [reference]] = await Promise.all([edits, []].map((some) => repliesTo([finding.nearest], some, kind)));
  expect(own.filter((value, i) => value !== reference[i])).toHaveLength(0);
}

/** The share of the ports for which `holds` is true. They are checked one at a time. */
export async function shareOf(ports, holds) {
  let count = 0;
  for (const port of ports) count += Number(await holds(port));
  return count / ports.length;
}

export function testFaultyPorts(label, options = {}) {
  const kind = KINDS[label];
  describe(`a port with ${label}`, () => {
    const reportOn = once(({ edits }) => checkEdited(edits, kind, { ...options, require: "equivalent" }));
    const ports = FAULTY.filter((port) => canShow(port, kind, options.depth));
    test.each(ports)("that $name is wrong, and gets no false cause", async (port) => {
      const { name, edits, cause } = port;
      const { verdict, findings } = await reportOn(port);
      expect(verdict).toBe("wrong");
      for (const finding of findings) {
        expect([cause, null]).toContain(finding.cause);
        await expectTrue(finding, edits, kind);
      }
      // Delays alone cannot tell every cause from the others, and a quick check asks `random` for too few draws.
      const isNameable = kind.generator === "go" || (kind.random !== false && options.depth !== "quick");
      if (!cause || !isNameable) return;
      expect(findings[0].cause).toBe(cause);
      if (name.includes("long runs")) return;
      expect(sizeOf(parseRequest(findings[0].requests.at(-1)))).toBeLessThanOrEqual(cause === "seed-ignored" ? 64 : 3);
    });

    test("gets exactly one finding, nine times in ten", async () => {
      expect(await shareOf(ports, async (port) => (await reportOn(port)).findings.length === 1)).toBeGreaterThanOrEqual(
        0.9,
      );
    });
  });
}

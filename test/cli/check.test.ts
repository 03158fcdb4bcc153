import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { cli, misbehaving, NODE_PORT, scratch } from "../support.ts";

describe("holcheck check", () => {
  test.each([
    [0, "exact", ["--", ...NODE_PORT]],
    [1, "wrong", ["--", ...misbehaving("erring")]],
    [2, "unchecked", ["--", ...misbehaving("comma")]],
  ])("exits with %d for %s, and writes every report", async (status, verdict, command) => {
    const files = ["r.json", "r.xml", "r.md"].map((name) => `${scratch()}/${name}`);
    const result = await cli([
      "check",
      "--only",
      "fixtures/guards",
      ...files.flatMap((file) => ["--report", file]),
      ...command,
    ]);
    expect(result).toMatchObject({ status, stderr: "", stdout: expect.stringMatching(`^${verdict} \\(incomplete`) });
    for (const file of files) expect(readFileSync(file, "utf8")).toContain(verdict);
  });

  test("shows progress and colour on a terminal", async () => {
    const { stdout, stderr } = await cli(["check", "--only", "law/mean", "--timeout", "1min", "--", ...NODE_PORT], {
      tty: true,
    });
    expect(stderr).toContain("law/mean (2 of 2)");
    expect(stdout).toContain("\u001b[32mthe laws hold");
  });

  test("reports the random seed that it took", async () => {
    const seed = async () =>
      JSON.parse(
        (await cli(["check", "--only", "law/mean", "--seed", "random", "--format", "json", "--", ...NODE_PORT])).stdout,
      ).seed;
    expect(await seed()).not.toBe(await seed());
  });

  test("lists the checks that a selection names", async () => {
    expect((await cli("check --list --only fixtures/ties")).stdout).toMatch(
      /^protocol\/conversation .*\nfixtures\/ties .*\n$/,
    );
  });

  test("refuses a report that it cannot write before it starts the port", async () => {
    const folder = scratch();
    writeFileSync(`${folder}/file`, "");
    const { status, stderr } = await cli([
      "check",
      "--report",
      `${folder}/file/r.xml`,
      "--",
      "touch",
      `${folder}/started`,
    ]);
    expect([status, stderr, existsSync(`${folder}/started`)]).toEqual([
      2,
      expect.stringContaining("cannot be written"),
      false,
    ]);
  });
});

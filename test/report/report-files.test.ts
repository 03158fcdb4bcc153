import { execSync, spawnSync } from "node:child_process";
import { lstatSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkPort } from "../../src/index.ts";
import { BIN, cli, NODE_PORT, scratch } from "../support.ts";
import { build } from "../zoo/build.ts";

describe("a report file", () => {
  const FEW = ["check", "--only", "state/samples"];

  test("says unchecked from the start of the next run, and is replaced through a symbolic link", async () => {
    const folder = scratch();
    const [link, target] = [`${folder}/link.json`, `${folder}/target.json`];
    symlinkSync(target, link);
    const verdicts = [];
    const onProgress = () => verdicts.push(JSON.parse(readFileSync(target, "utf8")).verdict);
    for (const _ of [1, 2]) await checkPort(build([]), { only: "state/samples", report: link, onProgress });
    expect([...new Set(verdicts)]).toEqual(["unchecked"]);
    expect([lstatSync(link).isSymbolicLink(), JSON.parse(readFileSync(target, "utf8")).verdict]).toEqual([
      true,
      "exact",
    ]);
  });

  test("that can no longer be written costs one line and status 2, but not the verdict or the other files", async () => {
    const [gone, kept] = [scratch(), scratch()];
    const port = ["sh", "-c", `rm -r ${gone}; exec "$@"`, "sh", ...NODE_PORT];
    const result = await cli([...FEW, "--report", `${gone}/r.json`, "--report", `${kept}/r.md`, "--", ...port]);
    expect(result).toMatchObject({
      status: 2,
      stdout: expect.stringMatching(/^exact/),
      stderr: expect.stringMatching(/^error: .*r\.json cannot be written.*\n$/),
    });
    expect(readFileSync(`${kept}/r.md`, "utf8")).toContain("**exact**");
  });

  test.runIf(process.platform === "linux")(
    "is written though stdout is full, which costs one line and status 2",
    () => {
      const path = `${scratch()}/r.json`;
      const line = `node ${BIN} ${FEW.join(" ")} --report ${path} -- ${NODE_PORT.join(" ")} > /dev/full`;
      const { status, stderr } = spawnSync("sh", ["-c", line], { encoding: "utf8" });
      expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: stdout cannot be written.*\n$/)]);
      expect(JSON.parse(readFileSync(path, "utf8")).verdict).toBe("exact");
    },
  );

  test("that is cut short costs status 2, and leaves no pass behind", () => {
    const path = `${scratch()}/r.json`;
    const line = `node ${BIN} ${FEW.join(" ")} --report ${path} -- ${NODE_PORT.join(" ")}`;
    execSync(line);
    // A limit on the size of files cuts a write short, as a full disk does.
    const { status, stderr } = spawnSync("sh", ["-c", `trap "" XFSZ; ulimit -f 1; ${line}`], { encoding: "utf8" });
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: .*\n$/)]);
    expect(readFileSync(path, "utf8")).toContain('"passed": false');
  });

  test.each([
    "check --only nothing",
    "check --depth full",
    "check --no-such-option",
    "check --report notes.txt",
    "check --report /dev/null/r.xml",
    "simulate",
  ])("is left as it was by the wrong call %s", async (words) => {
    const path = `${scratch()}/r.json`;
    writeFileSync(path, "mine");
    const [command, ...options] = words.split(" ");
    expect((await cli([command, "--report", path, ...options, "--", "true"])).status).toBe(2);
    expect(readFileSync(path, "utf8")).toBe("mine");
  });

  test("is written in place, so that it keeps its owner, its mode and its other names", async () => {
    const path = `${scratch()}/r.json`;
    writeFileSync(path, "", { mode: 0o606 });
    const { ino, mode } = lstatSync(path);
    await checkPort(build([]), { only: "state/samples", report: path });
    expect(lstatSync(path)).toMatchObject({ ino, mode });
  });

  test("that is a link to /dev/stdout stays one, wherever stdout leads", () => {
    const [link, log] = ["r.md", "log"].map((name) => `${scratch()}/${name}`);
    symlinkSync("/dev/stdout", link);
    execSync(`node ${BIN} ${FEW.join(" ")} --report ${link} -- ${NODE_PORT.join(" ")} > ${log}`);
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
    expect(readFileSync(log, "utf8")).toMatch(/^## holcheck: passed.*^exact/ms);
  });

  test("that is a pipe is written to, once, and not replaced", () => {
    const path = `${scratch()}/r.md`;
    const line = `mkfifo ${path}; cat ${path} & node ${BIN} ${FEW.join(" ")} --report ${path} -- ${NODE_PORT.join(" ")} >&2; wait`;
    expect(spawnSync("sh", ["-c", line], { encoding: "utf8" }).stdout).toMatch(/^## holcheck: passed/);
    expect(lstatSync(path).isFIFO()).toBe(true);
  });
});

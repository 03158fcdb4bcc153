import { spawnSync } from "node:child_process";

export function isMissing(program) {
  return spawnSync("sh", ["-c", `command -v ${program}`]).status !== 0;
}

/** Whether a test should be skipped for want of a program. In CI none is. */
export function lacks(program) {
  return !process.env.HOLCHECK_ALL_TOOLCHAINS && isMissing(program);
}

/** The folder that holds hol.go, where there is one. */
export const REFERENCE = process.env.HOLCHECK_REFERENCE;

/** Runs a script as a user would: without the settings that npm and vitest hand to their children. */
export function shell(script, cwd) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) =>
        !/^(npm_|vitest|NODE_V8|GITHUB_)/i.test(name) || /^npm_config_(registry|cache|userconfig)/i.test(name),
    ),
  );
  const { status, stdout, stderr } = spawnSync("bash", ["-ec", script], {
    cwd,
    env: { ...env, NO_COLOR: "1" },
    encoding: "utf8",
  });
  return { status, stdout, output: stdout + stderr };
}

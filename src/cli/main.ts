#!/usr/bin/env node
import { relative } from "node:path";
import { SHELL } from "../report/shell.ts";
import { run, WRONG_CALL } from "./program.ts";

let isOutputLost = false;
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader that has seen enough, such as `head`, is no error.
  if (error.code === "EPIPE" || isOutputLost) return;
  isOutputLost = true;
  process.stderr.write(`error: stdout cannot be written: ${error.message}\n`);
  process.exitCode = WRONG_CALL;
});
// There is nowhere left to complain of this.
process.stderr.on("error", () => {});

/** How to call holcheck again in the way that the user did. */
function invocation(script: string): string {
  // npx names the tarball that it was told to run, or else runs the package that is installed.
  const tarball = process.env.npm_command === "exec" ? process.env.npm_config_package : undefined;
  if (tarball && script.includes("_npx")) return `npx --yes --package ${SHELL.quote(tarball)} holcheck`;
  // From npx's own cache, a plain `npx holcheck` would look for the name on the registry.
  const isCached = script.includes("_npx");
  if (script.includes("node_modules") && !isCached) return "npx holcheck";
  return script.endsWith(".js") || isCached ? `node ${SHELL.quote(relative(".", script))}` : "holcheck";
}

const holcheck = invocation(process.argv[1]);
const status = await run(process.argv.slice(2), { stdout: process.stdout, stderr: process.stderr, holcheck });
process.exitCode = isOutputLost ? WRONG_CALL : status;

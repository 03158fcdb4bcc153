#!/usr/bin/env node
import { relative } from "node:path";
import { SHELL } from "../report/shell.ts";
import { VERSION } from "../version.ts";
import { complaintOf, run, WRONG_CALL } from "./program.ts";
import type { Terminal } from "./terminal.ts";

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

process.on("uncaughtException", (error) => {
  process.stderr.write(complaintOf(error));
  process.exit(WRONG_CALL);
});

/** How to call holcheck again in the way that the user did, and how to install it. */
function invocation(script: string): Pick<Terminal, "holcheck" | "tarball"> {
  const isCached = script.includes("_npx");
  // npx names the packages that it was told to run, with an empty line between them.
  const packages = process.env.npm_command === "exec" ? process.env.npm_config_package?.split("\n\n") : undefined;
  if (packages && isCached) {
    const options = packages.map((one) => `--package ${SHELL.quote(one)}`).join(" ");
    const tarball = packages.find((one) => one.includes("holcheck")) ?? packages[0];
    return { holcheck: `npx --yes ${options} holcheck`, tarball };
  }
  // From npx's own cache, a plain `npx holcheck` would look for the name on the registry.
  if (script.includes("node_modules") && !isCached) return { holcheck: "npx holcheck" };
  const holcheck = script.endsWith(".js") || isCached ? `node ${SHELL.quote(relative(".", script))}` : "holcheck";
  return { holcheck, tarball: `./holcheck-${VERSION}.tgz` };
}

const { stdout, stderr, argv } = process;
const status = await run(argv.slice(2), { stdout, stderr, ...invocation(argv[1]) });
process.exitCode = isOutputLost ? WRONG_CALL : status;

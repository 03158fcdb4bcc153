#!/usr/bin/env node
import { relative } from "node:path";
import { SHELL } from "../report/shell.ts";
import { VERSION } from "../version.ts";
import { ERROR_STATUS, formatError, run } from "./program.ts";
import type { Terminal } from "./terminal.ts";

let isOutputLost = false;
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // EPIPE means that the reader, such as `head`, has stopped reading. That is not an error.
  if (error.code === "EPIPE" || isOutputLost) return;
  isOutputLost = true;
  process.stderr.write(`error: stdout cannot be written: ${error.message}\n`);
  process.exitCode = ERROR_STATUS;
});
// If stderr fails, there is nowhere to report it.
process.stderr.on("error", () => {});

process.on("uncaughtException", (error) => {
  process.stderr.write(formatError(error));
  process.exit(ERROR_STATUS);
});

/** Works out how the user ran holcheck and how to install it, for the commands that holcheck suggests. */
function detectInvocation(script: string): Pick<Terminal, "holcheck" | "tarball"> {
  const isCached = script.includes("_npx");
  // npx lists its --package arguments in this variable, separated by empty lines.
  const packages = process.env.npm_command === "exec" ? process.env.npm_config_package?.split("\n\n") : undefined;
  if (packages && isCached) {
    const options = packages.map((one) => `--package ${SHELL.quote(one)}`).join(" ");
    const tarball = packages.find((one) => one.includes("holcheck")) ?? packages[0];
    return { holcheck: `npx --yes ${options} holcheck`, tarball };
  }
  // Suggest `npx holcheck` only if it is installed. For a copy in npx's cache, that command would query the registry.
  if (script.includes("node_modules") && !isCached) return { holcheck: "npx holcheck" };
  const holcheck = script.endsWith(".js") || isCached ? `node ${SHELL.quote(relative(".", script))}` : "holcheck";
  return { holcheck, tarball: `./holcheck-${VERSION}.tgz` };
}

const { stdout, stderr, argv } = process;
const status = await run(argv.slice(2), { stdout, stderr, ...detectInvocation(argv[1]) });
process.exitCode = isOutputLost ? ERROR_STATUS : status;

#!/usr/bin/env node
import { relative } from "node:path";
import { quote } from "shlex";
import { run } from "./program.ts";

// A reader that has seen enough, such as `head`, is no error.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}

const script = process.argv[1];
const installed = script.includes("node_modules") ? "npx holcheck" : "holcheck";
const holcheck = script.endsWith(".js") ? `node ${quote(relative(".", script))}` : installed;

process.exitCode = await run(process.argv.slice(2), { stdout: process.stdout, stderr: process.stderr, holcheck });

// Doing what `init` and the docs say.
import { readFileSync, writeFileSync } from "node:fs";
import { blocksOf } from "../docs.ts";
import { BIN } from "../support.ts";
import { isMissing, shell } from "./tools.ts";

/** Writes a starter. Gives the commands that `init` prints for the toolchain with this program. */
export function init(language, folder, program = "", target = "'my port'") {
  const paragraphs = shell(`node ${BIN} init ${language} ${target}`, folder).stdout.split("\n\n");
  const scripts = paragraphs.map((lines) =>
    lines
      .split("\n")
      .filter((line) => line.startsWith("  "))
      .join("\n"),
  );
  return scripts.find((script) => script !== "" && script.includes(` ${program}`));
}

export function edit(path, from, to) {
  const text = readFileSync(path, "utf8");
  if (text.replace(from, to) === text) throw new Error(`${path} has no ${from}`);
  writeFileSync(path, text.replace(from, to));
}

/** Makes the changes of a diff in the docs, whose hunks have no line numbers. */
export function applyDiff(path, diff) {
  for (const hunk of diff.split("@@\n")) {
    const without = (mark) => hunk.replace(new RegExp(`^\\${mark}.*\\n`, "gm"), "").replace(/^./gm, "");
    edit(path, without("+"), without("-"));
  }
}

/** Runs the block of a page that holds `words`, with this checkout for holcheck. It goes on after a failing check. */
export function followDocs(words, folder, page = "docs/ci.md") {
  const { code } = blocksOf(page).find(({ code }) => code.includes(words));
  // Debian's coverage.py belongs to Debian's Python, which need not be the first on the PATH.
  const coverage = isMissing("python3-coverage") ? "python3 -m coverage" : "python3-coverage";
  return shell(
    `set +e\n${code.replaceAll("npx holcheck", `node ${BIN}`).replaceAll("python3 -m coverage", coverage)}`,
    folder,
  );
}

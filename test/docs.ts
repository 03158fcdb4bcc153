import { readFileSync } from "node:fs";
import MarkdownIt from "markdown-it";
import { ROOT } from "./support.ts";

export const read = (page) => readFileSync(`${ROOT}/${page}`, "utf8");

/** The fenced blocks of a page. */
export function blocksOf(page) {
  const fences = new MarkdownIt().parse(read(page), {}).filter(({ type }) => type === "fence");
  return fences.map(({ info, content }) => ({ language: info, code: content }));
}

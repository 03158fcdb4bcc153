/** A deep stack trace can be this long, and the error's own line stands before it. */
const TAIL_CHARACTERS = 200_000;
const TAIL_LINES = 12;
const ERROR_LINES = 3;
/** In nearly every language, the frames of a stack trace are indented or numbered. */
const FRAME = /^(\s|#\d)/;
const ERROR = /error|exception|panic|fatal|assert|overflow/i;

/** Text that no terminal, XML parser or CI runner acts on: control characters and `##[commands]` are spelled out. */
export function escapeControls(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{C}\p{Zl}\p{Zp}]|(?<=#)#(?=\w*\[)/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

/** The same on a single line, for a user's path or command. */
export function oneLine(text: string): string {
  return escapeControls(text).replaceAll("\n", "\\n");
}

function clipped(line: string): string {
  return escapeControls(line.length > 200 ? `${line.slice(0, 200)} ...` : line);
}

/** The start of a line from a port. */
export function excerpt(line: string): string {
  return clipped(line).trim();
}

/** The places of the lines to show: those that name an error, with the line after each, and then the last ones. */
function telling(lines: readonly string[]): number[] {
  const all = [...lines.keys()];
  if (lines.length <= TAIL_LINES) return all;
  // Some languages put the innermost frame first and some last, so both ends of a trace stay.
  const isInner = (i: number): boolean => [-2, -1, 0, 1, 2, 3].every((step) => FRAME.test(lines[i + step] ?? ""));
  const outer = all.filter((i) => !isInner(i) && lines[i].trim() !== "");
  const errors = outer.filter((i) => !FRAME.test(lines[i]) && ERROR.test(lines[i]));
  const withNext = errors.slice(-ERROR_LINES).flatMap((i) => outer.slice(outer.indexOf(i), outer.indexOf(i) + 2));
  return [...new Set([...withNext, ...outer.reverse()])].slice(0, TAIL_LINES).sort((a, b) => a - b);
}

/** The end of what a port wrote, in bounded memory. */
export class Tail {
  #text = "";

  add(text: string): this {
    this.#text += text;
    if (this.#text.length > 2 * TAIL_CHARACTERS) this.#text = this.#text.slice(-TAIL_CHARACTERS);
    return this;
  }

  /** At most 12 of its lines, with "..." for each gap between them. */
  toString(): string {
    const lines = this.#text.slice(-TAIL_CHARACTERS).trimEnd().split(/\r?\n/);
    return telling(lines)
      .flatMap((at, i, shown) => {
        const isAfterGap = i > 0 && lines.slice(shown[i - 1] + 1, at).some((line) => line.trim() !== "");
        return isAfterGap ? ["...", clipped(lines[at])] : [clipped(lines[at])];
      })
      .join("\n");
  }
}

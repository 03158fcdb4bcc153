// Makes a port's output safe and short enough to show in a report.
/** How much output to keep. A deep stack trace can be this long, and the error message comes before it. */
const TAIL_CHARACTERS = 200_000;
const TAIL_LINES = 12;
const ERROR_LINES = 3;
/** In nearly every language, the frames of a stack trace are indented or numbered. */
const FRAME = /^(\s|#\d)/;
const ERROR = /error|exception|panic|fatal|assert|overflow/i;

/** Escapes control characters and `##[commands]`, so that no terminal, XML parser or CI runner acts on the text. */
export function escapeControls(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{C}\p{Zl}\p{Zp}]|(?<=#)#(?=\w*\[)/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

/** Like `escapeControls`, but also escapes newlines. For a user's path or command. */
export function oneLine(text: string): string {
  return escapeControls(text).replaceAll("\n", "\\n");
}

function clipLine(line: string): string {
  return escapeControls(line.length > 200 ? `${line.slice(0, 200)} ...` : line);
}

/** Returns the first 200 characters of a line, escaped and trimmed. */
export function excerpt(line: string): string {
  return clipLine(line).trim();
}

/** Replaces "the port" in a message with another noun. `record` runs the user's own simulator, which is no port. */
export function callPort(noun: string, message: string): string {
  return message.replace(/(?<=[Tt]he )port\b/g, noun);
}

/**
 * Returns the indices of up to TAIL_LINES lines to show. It picks the last ERROR_LINES lines that name an error, and
 * the line after each. It fills the rest from the end of the output.
 */
function pickLines(lines: readonly string[]): number[] {
  const all = [...lines.keys()];
  if (lines.length <= TAIL_LINES) return all;
  // Drop only the middle of a stack trace, since some languages print the innermost frame first and some last.
  const isInner = (i: number): boolean => [-2, -1, 0, 1, 2, 3].every((step) => FRAME.test(lines[i + step] ?? ""));
  const outer = all.filter((i) => !isInner(i) && lines[i].trim() !== "");
  const errors = outer.filter((i) => !FRAME.test(lines[i]) && ERROR.test(lines[i]));
  const withNext = errors.slice(-ERROR_LINES).flatMap((i) => outer.slice(outer.indexOf(i), outer.indexOf(i) + 2));
  return [...new Set([...withNext, ...outer.reverse()])].slice(0, TAIL_LINES).sort((a, b) => a - b);
}

/** Keeps the end of a port's output, in bounded memory. */
export class Tail {
  #text = "";

  add(text: string): this {
    this.#text += text;
    if (this.#text.length > 2 * TAIL_CHARACTERS) this.#text = this.#text.slice(-TAIL_CHARACTERS);
    return this;
  }

  /** Returns at most TAIL_LINES lines, with "..." in place of those left out between them. */
  toString(): string {
    const lines = this.#text.slice(-TAIL_CHARACTERS).trimEnd().split(/\r?\n/);
    return pickLines(lines)
      .flatMap((at, i, shown) => {
        const isAfterGap = i > 0 && lines.slice(shown[i - 1] + 1, at).some((line) => line.trim() !== "");
        return isAfterGap ? ["...", clipLine(lines[at])] : [clipLine(lines[at])];
      })
      .join("\n");
  }
}

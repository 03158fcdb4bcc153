const TAIL_CHARACTERS = 2000;
const TAIL_LINES = 12;

/** Text that no terminal, XML parser or CI runner acts on: control characters and `##[commands]` are spelled out. */
export function printable(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{C}\p{Zl}\p{Zp}]|(?<=#)#(?=\w*\[)/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

/** The end of what a port wrote, in bounded memory. */
export class Tail {
  #text = "";

  add(text: string): this {
    this.#text = (this.#text + text.slice(-TAIL_CHARACTERS)).slice(-TAIL_CHARACTERS);
    return this;
  }

  toString(): string {
    return printable(this.#text.trimEnd().split(/\r?\n/).slice(-TAIL_LINES).join("\n"));
  }
}

/** The start of a line from a port. */
export function excerpt(line: string): string {
  return printable(line.length > 200 ? `${line.slice(0, 200)} ...` : line).trim();
}

// Parses the values of --field and --invalid: JSON values with commas between them, where a bare word is a string.
import type { FieldValues } from "../check/plan/recording.ts";
import { RUN_FIELDS } from "../model/config.ts";
import { findSpelling, formatValue, isName, isSameName, type Json, NAME_RULE } from "../port/named.ts";
import { normalize, reject } from "./values.ts";

const EXAMPLE = "as in maxBackoff=0,1,4,64 or mode=normal,fast or 'backoff=[],[1,2,4]'";
const EMPTY_STRING = `For an empty string, keep its quotes from the shell, as in 'mode="",fast'.`;
/** Matches a quoted string, one character of JSON's punctuation, or the text between two such characters. */
const TOKEN = /"(?:\\.|[^"\\])*"|[[\]{},:，]|[^[\]{},:，\s](?:[^[\]{},:，]*[^[\]{},:，\s])?/g;
const BARE_WORD = /^[\p{L}_][\p{L}\p{M}\p{N}_.+-]*$/u;

/** Converts one token to JSON text. Full-width digits and commas, and the Unicode minus, count as their ASCII forms. */
function asJson(token: string): string {
  if (/^["[\]{}]|^(true|false|null)$/.test(token)) return token;
  if (BARE_WORD.test(token)) return JSON.stringify(token);
  if (/^[\p{L}_][^"]*$/u.test(token)) {
    reject(
      `It is not clear whether ${token} is one value. Put commas between values. ` +
        `For one string, keep its quotes from the shell, as in 'mode="low latency"'.`,
    );
  }
  const plain = normalize(token);
  if (plain === "," || plain === ":") return plain;
  // Reject a token such as 05 or 000: it probably came from splitting 0,05 or 1,000 at the comma.
  if (/^0\d/.test(plain)) reject(`It is not clear what "${token}" is. Write a fraction with a point, and no grouping.`);
  const value = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/.test(plain) ? Number(plain) : Number.NaN;
  if (!Number.isFinite(value)) {
    reject(
      `${token} is no number. Numbers have no units, and a time.Duration is in nanoseconds. Quote it if it is text.`,
    );
  }
  // An integer is sent as JavaScript prints it, so 2^63 would arrive as 9223372036854776000.
  const isUnsafeInteger = /^[+-]?\d+$/.test(plain) && !Number.isSafeInteger(value);
  if (isUnsafeInteger && String(value) !== plain.replace("+", "")) reject(`${token} would lose digits.`);
  return String(value);
}

function valuesIn(list: string): Json[] {
  const tokens = (list.match(TOKEN) ?? []).map(asJson);
  const withoutSpareCommas = tokens.filter((token, i) => token !== "," || (i > 0 && (tokens[i + 1] ?? ",") !== ","));
  // A shell turns mode="",fast into mode=,fast. So if the list has strings, a spare comma may be a lost empty string.
  if (withoutSpareCommas.length < tokens.length && tokens.some((token) => token.startsWith('"'))) {
    reject(`It is not clear whether a spare comma stands for an empty string. ${EMPTY_STRING}`);
  }
  try {
    const values: Json[] = JSON.parse(`[${withoutSpareCommas.join(" ")}]`);
    // The protocol sends a boolean field as 0 or 1.
    return values.map((value) => (typeof value === "boolean" ? Number(value) : value));
  } catch {
    return reject(`Give JSON values or bare words with commas between them, ${EXAMPLE}.`);
  }
}

/** Parses `name=values`, and adds it to `earlier`, which has the values from earlier uses of the option. */
export function parseField(text: string, earlier: FieldValues = {}): FieldValues {
  const [start, list] = text.split(/[=＝](.*)/s);
  const given = start.normalize("NFKC").trim();
  if (list === undefined) reject(`Give a name and its values, ${EXAMPLE}.`);
  if (!isName(given)) reject(NAME_RULE);
  if (RUN_FIELDS.some((own) => isSameName(own, given))) {
    reject(`holcheck chooses ${given} itself. To record a run with your own ${given}, put it in a file for --cases.`);
  }
  const values = valuesIn(list);
  if (values.length === 0) reject(`It needs a value, ${EXAMPLE}. ${EMPTY_STRING}`);
  const name = findSpelling(earlier, given);
  const all = name ? [...earlier[name], ...values] : values;
  const distinct = new Map(all.map((value) => [formatValue(value), value]));
  return { ...earlier, [name ?? given]: [...distinct.values()] };
}

// The values of --field.
import { isFieldOfTheBook } from "../port/fields.ts";
import { isName, isSameName } from "../port/named.ts";
import { reject, tidy } from "./values.ts";

export type Fields = Record<string, number[]>;

/** Every two values of two fields stand together in some run, so a recording grows with the square of the values. */
export const MOST = { fields: 16, values: 16 };
const EXAMPLE = "as in --field maxBackoff=0,1,4,64";

function plainNumber(text: string): number {
  // In 0,05 and 1,000 the comma is more likely part of one number.
  if (/^0\d/.test(text)) reject(`It is not clear what "${text}" is. Write a fraction with a point, and no grouping.`);
  const value = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/.test(text) ? Number(text) : Number.NaN;
  if (Number.isFinite(value)) return value + 0;
  return reject(`Give plain numbers with commas between them, ${EXAMPLE}. They have no units, and true is 1.`);
}

/** The option may be given again, for another field or for more values of the same. */
export function field(text: string, earlier: Fields = {}): Fields {
  const [given, list] = text.normalize("NFKC").split(/=(.*)/s);
  if (list === undefined || !isName(given.trim())) reject(`Give a name and its values, ${EXAMPLE}.`);
  const name = Object.keys(earlier).find((other) => isSameName(other, given.trim())) ?? given.trim();
  if (isFieldOfTheBook(name)) reject(`holcheck chooses ${name} itself. Give only the fields that your simulator adds.`);
  const items = tidy(list)
    .split(",")
    .map((item) => item.trim())
    .filter((item) => item !== "");
  if (items.length === 0) reject(`It needs a value, ${EXAMPLE}.`);
  const before = Object.hasOwn(earlier, name) ? earlier[name] : [];
  const fields = { ...earlier, [name]: [...new Set([...before, ...items.map(plainNumber)])] };
  if (fields[name].length > MOST.values) reject(`A field can have ${MOST.values} values at most.`);
  if (Object.keys(fields).length > MOST.fields) reject(`A recording can have ${MOST.fields} fields at most.`);
  return fields;
}

// Parsers for option values, such as `60ms` or `5%`. Commander puts the option's name in front of each error message.
import { InvalidArgumentError } from "commander";

type Parser<T> = (text: string) => T;

export function reject(message: string): never {
  throw new InvalidArgumentError(message);
}

/** Normalises full-width digits, the Unicode minus sign, no-break spaces and capitals to their plain forms. */
export function normalize(text: string): string {
  return text.normalize("NFKC").replaceAll("−", "-").trim().toLowerCase();
}

/**
 * Parses a number with an optional unit. `units` maps each unit to its power of ten, which is added to the decimal
 * exponent before parsing. So 7% is exactly 0.07, with no rounding from a multiplication.
 */
function parseQuantity(text: string, units: Record<string, number>, example: string): number {
  const [, digits, exponent = "0", unit] =
    /^([+-]?(?:\d+\.?\d*|\.\d+))(?:e([+-]?\d{1,4}))?\s*(\S*)$/.exec(normalize(text)) ?? [];
  const shift = unit === "" ? 0 : units[unit];
  const value = Number(`${digits}e${Number(exponent) + shift}`);
  return Number.isFinite(value) ? value : reject(`Write it like ${example}.`);
}

const TIME_UNITS = { ms: 0, msec: 0, s: 3, sec: 3, us: -3, μs: -3 };

export const milliseconds: Parser<number> = (text) => {
  const value = parseQuantity(text, TIME_UNITS, "60, 60ms or 0.06s");
  return value >= 0 ? value : reject(`A time cannot be negative. Did you mean ${-value}?`);
};

export const interval: Parser<number> = (text) => {
  if (!normalize(text).endsWith("hz")) return milliseconds(text);
  const rate = parseQuantity(text, { hz: 0 }, "30Hz");
  return rate > 0 ? 1000 / rate : reject("A rate must be above 0, like 30Hz.");
};

/** Accepts a negative jitter, which the reference treats as 0. */
export const jitter: Parser<number> = (text) => parseQuantity(text, TIME_UNITS, "10 or 10ms");

export const factor: Parser<number> = (text) => parseQuantity(text, { x: 0, "×": 0 }, "2 or 1.5x");

export const seconds: Parser<number> = (text) => {
  const value = normalize(text).endsWith("min")
    ? 60 * parseQuantity(text, { min: 0 }, "2min")
    : parseQuantity(text, { s: 0, sec: 0, ms: -3 }, "10, 10s, 500ms or 2min");
  return value > 0 ? value : reject("It must be above 0 seconds.");
};

export const lossRate: Parser<number> = (text) => {
  const value = parseQuantity(text, { "%": -2 }, "5% or 0.05");
  if (value < 0) reject(`Loss cannot be negative. Did you mean ${normalize(text).slice(1)}?`);
  if (value >= 1 && value < 100 && !normalize(text).endsWith("%"))
    reject(`Without % it is a fraction below 1. Did you mean ${value}%?`);
  return value < 1 ? value : reject("At 100% nothing ever arrives. Did you mean 99%?");
};

export function integerIn(min: number, max: number): Parser<number> {
  return (text) => {
    const ungrouped = normalize(text).replace(/(?<=\d)[_, ](?=\d{3}(?!\d))/g, "");
    if (/^\d{1,3}\.\d{3}$/.test(ungrouped)) reject(`Did you mean ${ungrouped.replace(".", "")}?`);
    const value = parseQuantity(ungrouped, { k: 3, m: 6 }, "600, 10k or 1e6");
    return Number.isInteger(value) && value >= min && value <= max
      ? value
      : reject(`It must be a whole number from ${min} to ${max}.`);
  };
}

export const seed: Parser<bigint> = (text) => {
  const digits = normalize(text).replaceAll("_", "");
  const value = /^([+-]?\d+|0x[\da-f]+)$/.test(digits)
    ? BigInt(digits)
    : reject("Write a seed as a whole number in plain digits, like 42.");
  return BigInt.asIntN(64, value) === value ? value : reject("A seed must fit a signed 64-bit integer.");
};

/** Rejects a list such as `0.1,0.5,1%`, in which the unit might be meant for every value or for the last only. */
function refuseMixedUnits<T>(items: string[], parse: Parser<T>): void {
  const unitOf = (item: string): string => /[^\d.\s]*$/.exec(item.trim())?.[0] ?? "";
  const bare = items.filter((item) => unitOf(item) === "" && Number(item) !== 0);
  // A unit that does not scale the value, such as ms, is not ambiguous.
  const unit = items.map(unitOf).find((one) => one !== "" && parse(`0.5${one}`) !== parse("0.5"));
  if (unit && bare.length > 0) {
    reject(`It is not clear whether ${bare[0].trim()} means ${bare[0].trim()}${unit}. Give every value its unit.`);
  }
}

/** Returns a parser for a comma-separated list. If the option is repeated, the lists are joined. */
export function listOf<T>(parse: Parser<T>, fractional = true): (text: string, earlier?: T[]) => T[] {
  return (text, earlier = []) => {
    // Reject a likely decimal comma (0,05 or 33,3 or 2,5%) or thousands separator (1,000).
    const [pair, first, second, unit] = /^(\d+),(\d+)\s*(\D*)$/.exec(normalize(text)) ?? [];
    const looksDecimal = fractional && second?.length === 1 && Number(first) > Number(second) && second !== "0";
    if (pair && (/^0\d/.test(second) || looksDecimal || unit === "%")) {
      const one = second === "000" ? first + second : `${first}.${second}`;
      reject(`For one value write ${one}${unit}; for two, "${first}${unit}, ${Number(second)}${unit}".`);
    }
    const items = normalize(text)
      .split(/[,;]/)
      .filter((item) => item.trim() !== "");
    if (fractional) refuseMixedUnits(items, parse);
    return items.length > 0 ? [...earlier, ...items.map(parse)] : reject("It needs a value.");
  };
}

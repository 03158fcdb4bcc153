// Option values as people type them. Commander puts the option's name in front of each complaint.
import { InvalidArgumentError } from "commander";

type Parser<T> = (text: string) => T;

export function reject(message: string): never {
  throw new InvalidArgumentError(message);
}

/** Full-width digits, a typeset minus, no-break spaces and capitals all read as their plain forms. */
export function tidy(text: string): string {
  return text.normalize("NFKC").replaceAll("−", "-").trim().toLowerCase();
}

/** A number with one of `units`, each a power of ten. Shifting the decimal keeps 7% at exactly 0.07. */
function quantity(text: string, units: Record<string, number>, example: string): number {
  const [, digits, exponent = "0", unit] =
    /^([+-]?(?:\d+\.?\d*|\.\d+))(?:e([+-]?\d{1,4}))?\s*(\S*)$/.exec(tidy(text)) ?? [];
  const shift = unit === "" ? 0 : units[unit];
  const value = Number(`${digits}e${Number(exponent) + shift}`);
  return Number.isFinite(value) ? value : reject(`Write it like ${example}.`);
}

const MILLISECONDS = { ms: 0, msec: 0, s: 3, sec: 3, us: -3, μs: -3 };

export const milliseconds: Parser<number> = (text) => {
  const value = quantity(text, MILLISECONDS, "60, 60ms or 0.06s");
  return value >= 0 ? value : reject(`A time cannot be negative. Did you mean ${-value}?`);
};

export const interval: Parser<number> = (text) => {
  if (!tidy(text).endsWith("hz")) return milliseconds(text);
  const rate = quantity(text, { hz: 0 }, "30Hz");
  return rate > 0 ? 1000 / rate : reject("A rate must be above 0, like 30Hz.");
};

/** Below 0 is none, as in the reference. */
export const jitter: Parser<number> = (text) => quantity(text, MILLISECONDS, "10 or 10ms");

export const factor: Parser<number> = (text) => quantity(text, { x: 0, "×": 0 }, "2 or 1.5x");

export const seconds: Parser<number> = (text) => {
  const value = tidy(text).endsWith("min")
    ? 60 * quantity(text, { min: 0 }, "2min")
    : quantity(text, { s: 0, sec: 0, ms: -3 }, "10, 10s, 500ms or 2min");
  return value > 0 ? value : reject("It must be above 0 seconds.");
};

export const lossRate: Parser<number> = (text) => {
  const value = quantity(text, { "%": -2 }, "5% or 0.05");
  if (value < 0) reject(`Loss cannot be negative. Did you mean ${tidy(text).slice(1)}?`);
  if (value >= 1 && value < 100 && !tidy(text).endsWith("%"))
    reject(`Without % it is a fraction below 1. Did you mean ${value}%?`);
  return value < 1 ? value : reject("At 100% nothing ever arrives. Did you mean 99%?");
};

export function whole(least: number, most: number): Parser<number> {
  return (text) => {
    const ungrouped = tidy(text).replace(/(?<=\d)[_, ](?=\d{3}(?!\d))/g, "");
    if (/^\d{1,3}\.\d{3}$/.test(ungrouped)) reject(`Did you mean ${ungrouped.replace(".", "")}?`);
    const value = quantity(ungrouped, { k: 3, m: 6 }, "600, 10k or 1e6");
    return Number.isInteger(value) && value >= least && value <= most
      ? value
      : reject(`It must be a whole number from ${least} to ${most}.`);
  };
}

export const seed: Parser<bigint> = (text) => {
  const digits = tidy(text).replaceAll("_", "");
  const value = /^([+-]?\d+|0x[\da-f]+)$/.test(digits)
    ? BigInt(digits)
    : reject("Write a seed as a whole number in plain digits, like 42.");
  return BigInt.asIntN(64, value) === value ? value : reject("A seed must fit a signed 64-bit integer.");
};

/** In 0.1,0.5,1% the unit may be meant for every value, or for the last alone. */
function refuseMixedUnits<T>(items: string[], parse: Parser<T>): void {
  const unitOf = (item: string): string => /[^\d.\s]*$/.exec(item.trim())?.[0] ?? "";
  const bare = items.filter((item) => unitOf(item) === "" && Number(item) !== 0);
  // A unit that changes no value, such as ms, leaves no doubt.
  const unit = items.map(unitOf).find((one) => one !== "" && parse(`0.5${one}`) !== parse("0.5"));
  if (unit && bare.length > 0) {
    reject(`It is not clear whether ${bare[0].trim()} means ${bare[0].trim()}${unit}. Give every value its unit.`);
  }
}

/** Values separated by commas. The option may also be given again. */
export function list<T>(parse: Parser<T>, fractional = true): (text: string, earlier?: T[]) => T[] {
  return (text, earlier = []) => {
    // 0,05 and 33,3 and 2,5% are more likely one number than two, and so is 1,000.
    const [pair, first, second, unit] = /^(\d+),(\d+)\s*(\D*)$/.exec(tidy(text)) ?? [];
    const falling = fractional && second?.length === 1 && Number(first) > Number(second) && second !== "0";
    if (pair && (/^0\d/.test(second) || falling || unit === "%")) {
      const one = second === "000" ? first + second : `${first}.${second}`;
      reject(`For one value write ${one}${unit}; for two, "${first}${unit}, ${Number(second)}${unit}".`);
    }
    const items = tidy(text)
      .split(/[,;]/)
      .filter((item) => item.trim() !== "");
    if (fractional) refuseMixedUnits(items, parse);
    return items.length > 0 ? [...earlier, ...items.map(parse)] : reject("It needs a value.");
  };
}

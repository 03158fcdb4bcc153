// Finds the requests in a line of the file for `record --cases`. The line may have been pasted from a finding, which
// gives a request in several forms.
import { split } from "shlex";
import { reject } from "./values.ts";

export const RUN_FORMAT = "simulate SEED LOSS RTT JITTER RTO_FACTOR COUNT INTERVAL STREAMS";
const REQUEST_START = /^(simulate|percentile|mean|summarize)\b/i;
/** These two match what `requestInWords` writes, in report/request-words.ts. */
const RUN_IN_WORDS = new RegExp(
  String.raw`^seed (?<seed>\S+), (?:no loss|(?<percent>\S+)% loss|loss rate (?<loss>\S+)), RTT (?<rtt>\S+) ms, ` +
    String.raw`(?:no jitter|jitter (?<jitter>\S+) ms), RTO factor (?<factor>\S+), ` +
    String.raw`(?<count>\S+) messages? (?<interval>\S+) ms apart, (?<streams>\S+) streams?(?<further>, .*)?$`,
);
const STATISTIC_IN_WORDS = /^(?:P(?<p>\S+)|the (?<name>mean|summary)) of (?:no samples|the samples? (?<samples>.*))$/;
const STRING_OR_COMMENT = /"(?:\\.|[^"\\])*"|\s+#.*/g;
/** What holcheck prints in place of a long request. */
const CUT_SHORT = [
  / \.\.\.(,|$)/, // summarize 1 2 3 ...
  /^\S+ lines?, /, // 1 line, given whole in holcheck.json
  / check .*--reference /, // holcheck check --only compare/runs --reference reference.json -- ./port
];

/** Converts "seed 2, 50% loss, RTT 2 ms, ..." to a line of the protocol. Returns undefined for any other text. */
function runFromWords(text: string): string | undefined {
  const groups = RUN_IN_WORDS.exec(text)?.groups;
  if (!groups) return undefined;
  const { seed, percent, loss = "0", rtt, jitter = "0", factor, count, interval, streams, further = "" } = groups;
  // Parsing "7e-2" gives exactly 0.07. Dividing by 100 might round to another number.
  const lossRate = percent ? `${percent}e-2` : loss;
  const [messageCount, streamCount] = [count, streams].map((grouped) => grouped.replaceAll(",", ""));
  const fields = further.replace(/, (\w+) /g, " $1=");
  return `simulate ${seed} ${lossRate} ${rtt} ${jitter} ${factor} ${messageCount} ${interval} ${streamCount}${fields}`;
}

/** Converts "P99 of the samples 1, 2" to a line of the protocol. Returns undefined for any other text. */
function statisticFromWords(text: string): string | undefined {
  const groups = STATISTIC_IN_WORDS.exec(text)?.groups;
  if (!groups) return undefined;
  const { p, name, samples = "" } = groups;
  const start = p ? `percentile ${p}` : name.replace("summary", "summarize");
  return `${start} ${samples.replaceAll(", ", " ")}`;
}

/**
 * Returns the requests that stand in quotes: in a JSON report, or in a command such as `echo 'mean 1 2' | ./port` or
 * `node -p "'mean 1 2'" | port.exe`. A command has several if the fault shows only after an earlier request.
 */
function requestsInQuotes(text: string): string[] {
  const words = /["']|^echo /.test(text) ? split(text.replace(/,$| \| .*/, "")) : [];
  // The command for Windows has all requests in one JavaScript string, with escapes such as \n and \x22.
  return words
    .flatMap((word) => (word.startsWith("'") ? word.slice(1, -1).split("\\n") : [word]))
    .map((word) => word.replace(/(?<!\\)\\x(\w\w)/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))))
    .filter((word) => REQUEST_START.test(word));
}

/** Returns each request as a line of the protocol, without any label before it or comment after it. */
export function extractRequests(line: string): string[] {
  const text = line.replace(/^(>|(request|run)s?:?\s)\s*/i, "");
  const uncommented = text.replace(STRING_OR_COMMENT, (found) => (found.startsWith('"') ? found : ""));
  if (CUT_SHORT.some((pattern) => pattern.test(uncommented))) {
    reject(
      "This line lacks the whole request. Paste the finding's `request` line, or else the line in its JSON report, which `check --report holcheck.json` writes.",
    );
  }
  if (REQUEST_START.test(text)) return [uncommented];
  const inWords = runFromWords(uncommented) ?? statisticFromWords(uncommented);
  const requests = inWords ? [inWords] : requestsInQuotes(text);
  if (requests.length > 0) return requests;
  return reject(`A case starts with simulate, percentile, mean or summarize, as in \`${RUN_FORMAT}\`.`);
}

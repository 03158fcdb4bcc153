// Plots delay distributions as SVG. The y axis is logarithmic, since blocking shows in the slowest few messages.
import { scaleLinear, scaleLog } from "d3-scale";
import { curveStepAfter, line } from "d3-shape";

/** A delay, and the share of messages that take longer. */
type Point = [number, number];

export interface Curve {
  readonly streams: number;
  readonly count: number;
  readonly points: Point[];
}

export interface Panel {
  /** Inserted into the SVG unescaped, so it must hold only numbers and fixed words. */
  readonly title: string;
  readonly curves: Curve[];
}

/** The Okabe-Ito palette, which stays distinct for colour-blind readers. DASHES keeps overlapping curves visible. */
const COLOURS = ["#d55e00", "#0072b2", "#009e73", "#000000", "#cc79a7", "#e69f00", "#56b4e9", "#777777"];
const DASHES = ["none", "none", "9 5", "2 4"];
export const MAX_CURVES = COLOURS.length;

const WIDTH = 820;
const HEADER = 44;
const PANEL = { height: 310, left: 84, right: 650, top: 34, bottom: 254 };
/** Each point's share is this fraction of the previous point's, which is about half a pixel on the y axis. */
const SHARE_STEP = 0.985;

/** Returns the curve for one run. Sorts `delays` in place. */
export function toCurve(streams: number, delays: Float64Array): Curve {
  const count = delays.sort().length;
  const points: Point[] = [[0, 1]];
  for (let slower = count - 1; slower > 0; slower = Math.floor(slower * SHARE_STEP))
    points.push([delays[count - 1 - slower], slower / count]);
  return { streams, count, points: [...points, [delays[count - 1], 0]] };
}

const round = (x: number): number => Math.round(x * 10) / 10;
const text = (x: number, y: number, words: string | number, attributes = ""): string =>
  `<text x="${round(x)}" y="${round(y)}"${attributes}>${words}</text>`;
const gridLine = (path: string): string => `<path d="${path}" stroke="#ddd"/>`;

function drawPanel({ title, curves }: Panel, slowest: number): string[] {
  const { left, right, top, bottom } = PANEL;
  const decades = Math.max(Math.ceil(Math.log10(curves[0].count * 1.1)), 1);
  const x = scaleLinear([0, slowest || 1], [left, right]).nice();
  const y = scaleLog([10 ** -decades, 1], [bottom, top]).clamp(true);
  const toPixels = ([delay, share]: Point): Point => [x(delay), y(share)];
  const path = line().curve(curveStepAfter).digits(1);
  const delayTicks = x.ticks(8);
  const shares = Array.from({ length: decades + 1 }, (_, i) => Number(`1e-${i}`));
  return [
    text(left, top - 14, title, ' font-weight="bold"'),
    ...delayTicks.flatMap((tick) => [
      gridLine(`M${round(x(tick))},${top}V${bottom}`),
      text(x(tick), bottom + 18, tick, ' text-anchor="middle"'),
    ]),
    ...shares.flatMap((share) => [
      gridLine(`M${left},${round(y(share))}H${right}`),
      text(left - 8, y(share) + 4, `${Number((100 * share).toPrecision(1))}%`, ' text-anchor="end"'),
    ]),
    text((left + right) / 2, bottom + 38, "delay from sending to delivery (ms)", ' text-anchor="middle"'),
    text(-(top + bottom) / 2, 18, "messages slower than this", ' text-anchor="middle" transform="rotate(-90)"'),
    ...curves.flatMap(({ streams, count, points }, i) => {
      const stroke = `fill="none" stroke="${COLOURS[i]}" stroke-width="2" stroke-dasharray="${DASHES[i % DASHES.length]}"`;
      const label =
        streams === 1 ? "1 stream, as TCP" : streams >= count ? `${streams}: no blocking` : `${streams} streams`;
      const row = top + 10 + 22 * i;
      return [
        `<path d="${path(points.map(toPixels))}" ${stroke}/>`,
        `<path d="M${right + 14},${row}h28" ${stroke}/>`,
        text(right + 48, row + 4, label),
      ];
    }),
  ];
}

export function toSvg(panels: readonly Panel[]): string {
  const height = HEADER + panels.length * PANEL.height;
  const slowest = Math.max(...panels.flatMap(({ curves }) => curves.map(({ points }) => points[points.length - 1][0])));
  const heading = "Head-of-line blocking: how many messages are late, by number of ordered streams";
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="12" role="img">`,
    `<title>${heading}</title>`,
    `<rect width="100%" height="100%" fill="#fff"/>`,
    text(PANEL.left, 28, heading, ' font-size="16"'),
    ...panels.flatMap((panel, i) => [
      `<g transform="translate(0,${HEADER + i * PANEL.height})">`,
      ...drawPanel(panel, slowest),
      "</g>",
    ]),
    "</svg>\n",
  ].join("\n");
}

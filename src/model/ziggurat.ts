// Normal and exponential draws by Marsaglia and Tsang's ziggurat method (Journal of Statistical Software 5(8), 2000),
// with the tables and roundings of Go's math/rand. The area under the density is covered by rectangular layers of equal
// area. One random 32-bit word picks a layer and an x in it. Most such x are accepted at once. An x at the layer's
// outer end, where the density curve cuts through the layer, needs more draws.
import { log } from "./log.ts";

interface UniformSource {
  /** 32 random bits, signed. */
  next(): number;
  float64(): number;
}

/**
 * Each table has an entry for each layer. Layer 0 is the bottom one, with the tail. Layer 1 is the top one, and higher
 * numbers go down from there.
 */
interface Layers {
  /** If a word's magnitude is below this, its x is under the density at any height in the layer. */
  readonly acceptBelow: Uint32Array;
  /** The factor that turns a word into an x. */
  readonly scale: Float32Array;
  /** The density at the layer's outer edge. */
  readonly height: Float32Array;
}

/** A probability density, scaled to be 1 at x = 0, and its inverse function. */
type Density = { at(x: number): number; inverse(y: number): number };

/** `tail` is the x where the tail begins, `area` is each layer's area, and `wordRange` bounds a word's magnitude. */
function buildLayers(count: number, tail: number, area: number, wordRange: number, density: Density): Layers {
  const edges = [tail];
  while (edges.length < count - 1) edges.unshift(density.inverse(area / edges[0] + density.at(edges[0])));
  const widths = [area / density.at(tail), ...edges];
  const widthsAbove = [tail, 0, ...edges];
  return {
    acceptBelow: Uint32Array.from(widths, (width, i) => (widthsAbove[i] / width) * wordRange),
    scale: Float32Array.from(widths, (width) => width / wordRange),
    height: Float32Array.from([0, ...edges], density.at),
  };
}

/** Draws a random height in the layer, in float32 as Go does. Returns true if that height is below `density`. */
function isUnderDensity(source: UniformSource, { height }: Layers, layer: number, density: number): boolean {
  const rise = Math.fround(Math.fround(source.float64()) * Math.fround(height[layer - 1] - height[layer]));
  return Math.fround(height[layer] + rise) < Math.fround(density);
}

/** The tables of each distribution. They are built on first use, since `simulate` needs neither. */
const tables: { normal?: Layers; exponential?: Layers } = {};

const NORMAL_TAIL = 3.442619855899;
const NORMAL_DENSITY: Density = { at: (x) => Math.exp(-0.5 * x * x), inverse: (y) => Math.sqrt(-2 * Math.log(y)) };

/** Where the tail begins. Go's tables use the paper's value, but its tail draws use one that differs by 4e-13. */
const EXP_TAIL = { ofTables: 7.697117470131487, ofDraws: 7.69711747013105 };
const EXP_DENSITY: Density = { at: (x) => Math.exp(-x), inverse: (y) => -Math.log(y) };

function drawNormalTail(source: UniformSource): number {
  for (;;) {
    const beyond = -log(source.float64()) * (1 / NORMAL_TAIL);
    if (-2 * log(source.float64()) >= beyond * beyond) return NORMAL_TAIL + beyond;
  }
}

export function normal(source: UniformSource): number {
  tables.normal ??= buildLayers(128, NORMAL_TAIL, 9.91256303526217e-3, 2 ** 31, NORMAL_DENSITY);
  for (;;) {
    const word = source.next();
    const layer = word & 127;
    const x = word * tables.normal.scale[layer];
    if (Math.abs(word) < tables.normal.acceptBelow[layer]) return x;
    if (layer === 0) return Math.sign(word) * drawNormalTail(source);
    if (isUnderDensity(source, tables.normal, layer, NORMAL_DENSITY.at(x))) return x;
  }
}

export function exponential(source: UniformSource): number {
  tables.exponential ??= buildLayers(256, EXP_TAIL.ofTables, 3.949659822581572e-3, 2 ** 32, EXP_DENSITY);
  for (;;) {
    const word = source.next() >>> 0;
    const layer = word & 255;
    const x = word * tables.exponential.scale[layer];
    if (word < tables.exponential.acceptBelow[layer]) return x;
    if (layer === 0) return EXP_TAIL.ofDraws - log(source.float64());
    if (isUnderDensity(source, tables.exponential, layer, EXP_DENSITY.at(x))) return x;
  }
}

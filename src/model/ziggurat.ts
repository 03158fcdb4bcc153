// Normal and exponential draws by Marsaglia and Tsang's ziggurat method (Journal of Statistical Software 5(8), 2000),
// with the tables and roundings of Go's math/rand. The area under the density is cut into layers of equal size. One
// word picks a layer and a point in it. Few points lie in the ragged end of their layer, and need more draws.
import { log } from "./log.ts";

interface Uniform {
  /** 32 random bits, signed. */
  next(): number;
  float64(): number;
}

/** Layer 0 is the base, which has the tail. The others get wider from the top down. */
interface Layers {
  /** A word below this size gives a point that is surely under the density. */
  readonly inner: Uint32Array;
  /** What a word is multiplied by. */
  readonly scale: Float32Array;
  /** The density at the layer's outer edge. */
  readonly height: Float32Array;
}

type Curve = (x: number) => number;

/** `tail` is where the tail begins, and `area` the size of each layer. `words` is the size of the largest word. */
function layersOf(count: number, tail: number, area: number, words: number, density: Curve, inverse: Curve): Layers {
  const edges = [tail];
  while (edges.length < count - 1) edges.unshift(inverse(area / edges[0] + density(edges[0])));
  const widths = [area / density(tail), ...edges];
  const widthsAbove = [tail, 0, ...edges];
  return {
    inner: Uint32Array.from(widths, (width, i) => (widthsAbove[i] / width) * words),
    scale: Float32Array.from(widths, (width) => width / words),
    height: Float32Array.from([0, ...edges], density),
  };
}

/** Takes a height in the layer, in float32 as Go does, and says whether it lies under the density. */
function isUnder(source: Uniform, { height }: Layers, layer: number, density: number): boolean {
  const rise = Math.fround(Math.fround(source.float64()) * Math.fround(height[layer - 1] - height[layer]));
  return Math.fround(height[layer] + rise) < Math.fround(density);
}

const NORMAL_TAIL = 3.442619855899;
const bell: Curve = (x) => Math.exp(-0.5 * x * x);
const NORMAL = layersOf(128, NORMAL_TAIL, 9.91256303526217e-3, 2 ** 31, bell, (y) => Math.sqrt(-2 * Math.log(y)));

/** Go's tables come from the paper's value. Its tail begins at one that differs in the 13th decimal. */
const EXPONENTIAL_TAIL = { ofTables: 7.697117470131487, ofDraws: 7.69711747013105 };
const decay: Curve = (x) => Math.exp(-x);
const EXPONENTIAL = layersOf(256, EXPONENTIAL_TAIL.ofTables, 3.949659822581572e-3, 2 ** 32, decay, (y) => -Math.log(y));

function normalTail(source: Uniform): number {
  for (;;) {
    const beyond = -log(source.float64()) * (1 / NORMAL_TAIL);
    if (-2 * log(source.float64()) >= beyond * beyond) return NORMAL_TAIL + beyond;
  }
}

export function normal(source: Uniform): number {
  for (;;) {
    const word = source.next();
    const layer = word & 127;
    const x = word * NORMAL.scale[layer];
    if (Math.abs(word) < NORMAL.inner[layer]) return x;
    if (layer === 0) return Math.sign(word) * normalTail(source);
    if (isUnder(source, NORMAL, layer, bell(x))) return x;
  }
}

export function exponential(source: Uniform): number {
  for (;;) {
    const word = source.next() >>> 0;
    const layer = word & 255;
    const x = word * EXPONENTIAL.scale[layer];
    if (word < EXPONENTIAL.inner[layer]) return x;
    if (layer === 0) return EXPONENTIAL_TAIL.ofDraws - log(source.float64());
    if (isUnder(source, EXPONENTIAL, layer, decay(x))) return x;
  }
}

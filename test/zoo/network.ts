// A right port with classes and names of its own, for the glue in docs/typescript.md. It is compiled with strict types.
import { goRandom } from "holcheck";

interface LinkOptions {
  seed: bigint;
  loss: number;
  rtt: number;
  jitter: number;
  rto: number;
}

export class Link {
  constructor(private readonly options: LinkOptions) {}

  send(packets: number, gap: number, lanes: number): { lane: number; latency: number }[] {
    const { seed, loss, rtt, jitter, rto } = this.options;
    const random = goRandom(seed);
    const handedOver: number[] = [];
    return Array.from({ length: packets }, (_, i) => {
      const lane = lanes > 1 ? i % lanes : 0;
      let clock = i * gap;
      while (random.float64() < loss) clock += (rto > 0 ? rto : 2) * rtt;
      clock += rtt / 2;
      if (jitter > 0) clock += random.float64() * jitter;
      handedOver[lane] = Math.max(clock, handedOver[lane] ?? clock);
      return { lane, latency: handedOver[lane] - i * gap };
    });
  }
}

export class Stats {
  constructor(private readonly values: number[]) {}

  at(percent: number): number {
    const sorted = [...this.values].sort((a, b) => a - b);
    return sorted[Math.max(Math.min(Math.ceil((percent / 100) * sorted.length), sorted.length) - 1, 0)] ?? 0;
  }

  average(): number {
    return this.values.reduce((sum, x) => sum + x, 0) / Math.max(this.values.length, 1);
  }
}

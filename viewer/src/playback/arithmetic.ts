/** Adaptive binary arithmetic decoding, as docs/reference/compact.md specifies it. */

const ONE = 65536;
const [LEAST, MOST] = [32, ONE - 32];
const SLOWEST = 64;
const TOP = 2 ** 24;
const LONGEST_NUMBER = 44;
const EVEN = 0;
export const NUMBER_CONTEXTS = 8;

interface Context {
  chance: number;
  inertia: number;
}

/** What has been learned. It lasts from one intra frame to the next. */
export class Contexts {
  private readonly known: Context[] = [{ chance: ONE / 2, inertia: ONE }];

  at(index: number): Context {
    this.known[index] ??= { chance: ONE / 2, inertia: 2 };
    return this.known[index];
  }
}

/** One message. */
export class Reader {
  private readonly contexts: Contexts;
  private readonly bytes: Uint8Array;
  private next = 0;
  private place = 0;
  private width = 2 ** 32;

  constructor(contexts: Contexts, bytes: Uint8Array) {
    this.contexts = contexts;
    this.bytes = bytes;
    while (this.next < 4) this.shift();
  }

  decision(index: number): boolean {
    const context = this.contexts.at(index);
    const zero = this.width - Math.floor(this.width / ONE) * context.chance;
    const bit = this.place >= zero;
    if (bit) {
      this.place -= zero;
      this.width -= zero;
      context.chance += Math.floor((MOST - context.chance) / context.inertia);
    } else {
      this.width = zero;
      context.chance -= Math.floor((context.chance - LEAST) / context.inertia);
    }
    if (context.inertia < SLOWEST) context.inertia++;
    for (; this.width < TOP; this.width *= 256) this.shift();
    return bit;
  }

  /** From 1 up. */
  number(contexts: number): number {
    let [digits, value] = [0, 1];
    while (this.decision(contexts + Math.min(digits, NUMBER_CONTEXTS - 1))) {
      if (++digits > LONGEST_NUMBER) throw new Error("the compact stream is damaged: a number has no end");
    }
    while (digits--) value = 2 * value + Number(this.decision(EVEN));
    return value;
  }

  private shift(): void {
    this.place = 256 * this.place + (this.bytes[this.next++] ?? 0);
  }
}

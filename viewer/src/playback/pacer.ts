/**
 * The jitter buffer's rule: which moment of the world to play now. All in seconds.
 *
 * It plays as far behind as the latest frames of the recent past have needed. Since that is measured against the
 * player's own clock, a difference in rate between the two clocks is corrected like any other change of delay.
 */

const MARGIN = 0.025;
const MEMORY = 8;
/** A frame that is this much later than the quickest was held up by a stall, which is no reason to stay behind. */
const MOST_JITTER = 0.4;
/** Further behind than this, it skips ahead. */
const MOST_EXCESS = 0.5;
const FASTER = 0.1;
const SLOWER = 0.25;

/** The range of lateness (the player's clock less the world's) within one second. */
interface Second {
  began: number;
  least: number;
  most: number;
}

export class Pacer {
  /** The next moment to play. */
  position = Number.NaN;
  /** Everything up to here has arrived. */
  newest = Number.NaN;
  private seconds: Second[] = [];
  private lateness = 0;

  /** The frame that ends at the world's time `end` arrived when the player's clock said `now`. */
  arrive(end: number, now: number): void {
    if (Number.isNaN(this.position)) this.position = this.newest = end;
    // The player needed this frame as soon as the one before ran out.
    const [least, most] = [now - end, now - this.newest];
    this.newest = end;
    const current = this.seconds.at(-1);
    if (current && now - current.began < 1) {
      current.least = Math.min(current.least, least);
      current.most = Math.max(current.most, most);
    } else {
      this.seconds = [...this.seconds.filter(({ began }) => now - began < MEMORY), { began: now, least, most }];
    }
    const quickest = Math.min(...this.seconds.slice(-2).map((second) => second.least));
    const slowest = Math.max(...this.seconds.map((second) => second.most));
    this.lateness = Math.min(slowest, quickest + MOST_JITTER) + MARGIN;
  }

  /**
   * Moves on by the `duration` that begins at `now`, and gives the moment at which that stretch starts; or nothing,
   * while there is nothing to play. Only `silent` stretches are played faster or slower, so no pitch ever bends.
   */
  advance(now: number, duration: number, silent: boolean): number | undefined {
    const wanted = now - this.lateness;
    if (wanted - this.position > MOST_EXCESS) this.position = Math.min(wanted, this.newest);
    const start = this.position;
    const correction = silent ? Math.max(-SLOWER * duration, Math.min(FASTER * duration, wanted - start)) : 0;
    if (!(start + duration + correction <= this.newest)) return undefined;
    this.position += duration + correction;
    return start;
  }
}

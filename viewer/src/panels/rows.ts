/** What the timeline has a row for: each anticipator that is followed, and each behavior. Times are the world's [s]. */

import type { BlockProgress, PredictionFeedback } from "../service/messages.ts";

export interface Block {
  prediction: PredictionFeedback;
  /** The times of the anticipators' points that it refers to. */
  followed: Record<string, number | null>;
  end?: BlockProgress;
}

export interface Row {
  /** An anticipator's row belongs to no block. */
  block?: Block;
  name: string;
  /** The points whose times are known, in order. */
  points: Array<[name: string, time: number]>;
  /** The points that have no time yet. */
  unknown: string[];
}

const MOST_ROWS = 200;

function rowOf(name: string, times: Record<string, number | null>, start: number, block?: Block): Row {
  const row: Row = { block, name, points: [], unknown: [] };
  for (const [point, time] of Object.entries(times)) {
    if (time === null) row.unknown.push(point);
    else row.points.push([point, start + time]);
  }
  row.points.sort((a, b) => a[1] - b[1]);
  return row;
}

export function rowsOf(blocks: Block[]): Row[] {
  const anticipators = new Map<string, Record<string, number | null>>();
  for (const [reference, time] of blocks.flatMap((block) => Object.entries(block.followed))) {
    const [point = "", name = ""] = reference.split(":").reverse();
    anticipators.set(name, { ...anticipators.get(name), [point]: time });
  }
  // A block that has no start yet is shown after those that have.
  const later = Math.max(0, ...blocks.map(({ prediction }) => prediction.globalEnd ?? prediction.globalStart ?? 0));
  const behaviors = blocks.flatMap((block) => {
    const { behaviors, globalStart } = block.prediction;
    return Object.entries(behaviors).map(([name, times]) => rowOf(name, times, globalStart ?? later, block));
  });
  return [...[...anticipators].map(([name, times]) => rowOf(name, times, 0)), ...behaviors].slice(0, MOST_ROWS);
}

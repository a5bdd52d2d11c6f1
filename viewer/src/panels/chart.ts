/** Predictions as a picture: a row for each behavior, its phases and sync points, and lines between linked points. */

import { svg } from "../dom.ts";
import type { BlockProgress, PredictionFeedback } from "../service/messages.ts";

export interface Block {
  prediction: PredictionFeedback;
  end?: BlockProgress;
}

export interface Chart {
  element: SVGSVGElement;
  seek(time: number): void;
}

interface Row {
  block: Block;
  name: string;
  y: number;
  /** The points whose times are known, in the world's time and in order. */
  points: Array<[name: string, time: number]>;
  /** Whether its end is not known. */
  open: boolean;
}

type Scale = (time: number) => number;

const [AXIS, ROW, BAR, RIGHT] = [22, 29, 14, 20];
const LETTER_WIDTH = 5.6;
const MOST_ROWS = 200;
/** How strongly the phase that begins at a point is coloured; any other phase is a hold. */
const PHASES: Record<string, string> = {
  start: "transition",
  strokeStart: "stroke",
  stroke: "stroke",
  relax: "transition",
};

export function drawChart(blocks: Block[], width: number): Chart {
  const rows = rowsOf(blocks);
  const times = rows.flatMap((row) => row.points.map(([, time]) => time));
  const starts = blocks.flatMap(({ prediction }) => prediction.globalStart ?? []);
  const first = starts.length ? Math.min(...starts) : 0;
  const last = Math.max(first + 1, ...times) + (rows.some((row) => row.open) ? 1 : 0);
  const left = width < 560 ? 78 : 150;
  const x: Scale = (time) => left + ((time - first) / (last - first)) * (width - left - RIGHT);
  const height = AXIS + rows.length * ROW + 6;
  const playhead = svg("path", { class: "playhead", d: `M-4 ${AXIS - 6}h8l-4 5zM0 ${AXIS - 2}V${height}` });
  const element = svg(
    "svg",
    { width, height, role: "img", "aria-label": `The plan of ${rows.map((row) => row.name).join(", ")}` },
    ...axis(first, last, x, height),
    ...blocks.flatMap((block) => links(block, rows, x)),
    ...rows.map((row) => drawRow(row, x, left, last)),
    playhead,
  );
  const end = Math.max(...blocks.map((block) => block.end?.globalTime ?? Number.POSITIVE_INFINITY));
  const timed = [...element.querySelectorAll<SVGElement>("[data-time]")];
  const seek = (time: number) => {
    const place = starts.length && time >= first && time <= end ? x(Math.min(time, last)).toFixed(1) : "-99";
    if (playhead.dataset.x === place) return;
    playhead.dataset.x = place;
    playhead.setAttribute("transform", `translate(${place})`);
    for (const part of timed) part.classList.toggle("passed", Number(part.dataset.time) <= Math.min(time, end));
  };
  return { element, seek };
}

function rowsOf(blocks: Block[]): Row[] {
  // A block that has no start yet is shown after those that have.
  const later = Math.max(0, ...blocks.map(({ prediction }) => prediction.globalEnd ?? prediction.globalStart ?? 0));
  const behaviors = blocks.flatMap((block) =>
    Object.entries(block.prediction.behaviors).map((entry) => ({ block, entry })),
  );
  return behaviors.slice(0, MOST_ROWS).map(({ block, entry: [name, times] }, index) => {
    const start = block.prediction.globalStart ?? later;
    const points = Object.entries(times).flatMap(([point, time]): Row["points"] =>
      time === null ? [] : [[point, start + time]],
    );
    points.sort((a, b) => a[1] - b[1]);
    return { block, name, points, open: times.end === null, y: AXIS + (index + 1) * ROW - BAR / 2 - 2 };
  });
}

function axis(first: number, last: number, x: Scale, height: number): SVGElement[] {
  const least = (56 * (last - first)) / Math.max(56, x(last) - x(first));
  const decade = 10 ** Math.floor(Math.log10(least));
  const step = decade * ([1, 2, 5].find((factor) => factor * decade >= least) ?? 10);
  return Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, index) => {
    const at = x(first + index * step);
    const label = svg("text", { x: at, y: 11 }, `${Number((index * step).toPrecision(6))} s`);
    return svg("g", { class: "tick" }, svg("path", { d: `M${at} ${AXIS - 4}V${height}` }), label);
  });
}

function links(block: Block, rows: Row[], x: Scale): SVGElement[] {
  return block.prediction.links.flatMap((group) => {
    const places = group.flatMap((reference) => {
      const [point, behavior, owner = block.prediction.id] = reference.split(":").reverse();
      const row = rows.find((row) => row.name === behavior && row.block.prediction.id === owner);
      const time = row?.points.find(([name]) => name === point)?.[1];
      return row && time !== undefined ? [`${x(time)} ${row.y}`] : [];
    });
    if (places.length < 2) return [];
    return [svg("path", { class: "link", d: `M${places.join("L")}` }, svg("title", {}, group.join(" = ")))];
  });
}

function drawRow(row: Row, x: Scale, left: number, last: number): SVGElement {
  const { block, name, points, open, y } = row;
  const { id, kinds, globalStart } = block.prediction;
  const kind = kinds[name] ?? "";
  const label = svg("text", { class: "name", x: 16, y: 14 }, name, svg("tspan", { dx: 6 }, left > 100 ? kind : ""));
  const unsure = globalStart === null ? " unsure" : "";
  const group = svg("g", { class: `row${unsure}`, "data-kind": kind, "data-id": `${id}:${name}` });
  group.append(
    svg("svg", { y: y - 10, width: left - 8, height: 20 }, label, svg("title", {}, `${id}:${name} (${kind})`)),
  );
  for (const [index, [point, time]] of points.entries()) {
    const until = points[index + 1]?.[1] ?? (open ? last : time);
    const phase = kind === "speech" ? "speech" : (PHASES[point] ?? "hold");
    const box = { x: x(time), y: y - BAR / 2, width: x(until) - x(time), height: BAR };
    if (until > time) group.append(svg("rect", { class: `phase ${phase}`, ...box }));
  }
  group.append(...marks(row, x));
  if (block.end && block.end.status !== "DONE") {
    const cut = Math.max(left, x(block.end.globalTime));
    group.append(svg("rect", { class: "cut", x: cut, y: y - ROW + BAR / 2 + 3, width: "100%", height: ROW }));
  }
  return group;
}

/** A dot for each point. Those that are linked are larger, and named where there is room. */
function marks({ block, name, points, y }: Row, x: Scale): SVGElement[] {
  const linked = new Set(block.prediction.links.flat());
  const { behaviors, globalStart } = block.prediction;
  let free = 0;
  return points.flatMap(([point, time]) => {
    const isLinked = linked.has(`${name}:${point}`);
    const title = svg("title", {}, `${name}:${point} at ${behaviors[name]?.[point]?.toFixed(3)} s`);
    const passes: Record<string, number> = globalStart === null ? {} : { "data-time": time };
    const dot = svg("circle", { class: "point", cx: x(time), cy: y, r: isLinked ? 4 : 2.5, ...passes }, title);
    if (!isLinked || x(time) < free) return [dot];
    free = x(time) + LETTER_WIDTH * point.length + 6;
    return [dot, svg("text", { class: "point-name", x: x(time) + 4, y: y - BAR / 2 - 3 }, point)];
  });
}

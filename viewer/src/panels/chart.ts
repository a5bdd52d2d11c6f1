/** Predictions as a picture: rows with their phases and points, and lines between the points that are linked. */

import { svg } from "../dom.ts";
import { type Block, type Row, rowsOf } from "./rows.ts";

export interface Chart {
  element: SVGSVGElement;
  /** When the playhead runs off a plan that has no end yet, and it must be drawn again. */
  goodUntil: number;
  seek(time: number): void;
}

/** The stretch of the world's time that is shown [s], and where things go [px]. */
interface Layout {
  first: number;
  last: number;
  left: number;
  /** Whether the rows are too close for names between them. */
  tight: boolean;
  x(time: number): number;
  y(row: Row): number;
}

const [AXIS, ROW, TIGHT_ROW, BAR, RIGHT] = [22, 29, 17, 14, 20];
const ROOMY_ROWS = 6;
const LETTER_WIDTH = 5.6;
/** A plan that bends is shown in whole steps of this [s], so that its points move and the axis stays. */
const STEP = 2;
/** How much of its past is shown [s], however long it has waited. */
const PAST = 12;
/** How strongly the phase that begins at a point is coloured; any other phase is a hold. */
const PHASES: Record<string, string> = {
  start: "transition",
  strokeStart: "stroke",
  stroke: "stroke",
  relax: "transition",
};

export function drawChart(blocks: Block[], width: number, now: number): Chart {
  const rows = rowsOf(blocks);
  const starts = blocks.flatMap(({ prediction }) => prediction.globalStart ?? []);
  const start = starts.length ? Math.min(...starts) : 0;
  const end = Math.max(...blocks.map((block) => block.end?.globalTime ?? Number.POSITIVE_INFINITY));
  const open = starts.length > 0 && rows.some((row) => row.unknown.length);
  const follows = starts.length > 0 && rows.some((row) => !row.block);
  const present = Math.min(now, end);
  const inSteps = (time: number) => start + STEP * Math.ceil((time - start) / STEP);
  const known = Math.max(start + 1, ...rows.flatMap((row) => row.points.map(([, time]) => time)));
  const last = open ? inSteps(Math.max(known, present) + STEP) : follows ? inSteps(known) : known;
  const first = open || follows ? Math.max(start, inSteps(present - PAST)) : start;

  const left = width < 560 ? 78 : 150;
  const tight = follows && rows.length > ROOMY_ROWS;
  const layout: Layout = {
    first,
    last,
    left,
    tight,
    x: (time) => left + (Math.max(0, time - first) / (last - first)) * (width - left - RIGHT),
    y: (row) => AXIS + ROW + rows.indexOf(row) * (tight ? TIGHT_ROW : ROW) - BAR / 2 - 2,
  };
  const height = AXIS + ROW + (rows.length - 1) * (tight ? TIGHT_ROW : ROW) + 4;
  const playhead = svg("path", { class: "playhead", d: `M-4 ${AXIS - 6}h8l-4 5zM0 ${AXIS - 2}V${height}` });
  const element = svg(
    "svg",
    { width, height, role: "img", "aria-label": `The plan of ${rows.map((row) => row.name).join(", ")}` },
    ...axis(start, height, layout),
    ...blocks.flatMap((block) => links(block, rows, layout)),
    ...rows.map((row) => drawRow(row, layout)),
    playhead,
  );
  const timed = [...element.querySelectorAll<SVGElement>("[data-time]")];
  const seek = (time: number) => {
    const place = starts.length && time >= first && time <= end ? layout.x(Math.min(time, last)).toFixed(1) : "-99";
    if (playhead.dataset.x === place) return;
    playhead.dataset.x = place;
    playhead.setAttribute("transform", `translate(${place})`);
    for (const part of timed) part.classList.toggle("passed", Number(part.dataset.time) <= Math.min(time, end));
  };
  return { element, seek, goodUntil: open && now < end ? last - STEP : Number.POSITIVE_INFINITY };
}

/** It counts from `start`. */
function axis(start: number, height: number, { first, last, x }: Layout): SVGElement[] {
  const least = (56 * (last - first)) / Math.max(56, x(last) - x(first));
  const decade = 10 ** Math.floor(Math.log10(least));
  const step = decade * ([1, 2, 5].find((factor) => factor * decade >= least) ?? 10);
  const [from, to] = [Math.ceil((first - start) / step - 1e-6), Math.floor((last - start) / step + 1e-6)];
  return Array.from({ length: to - from + 1 }, (_, index) => {
    const seconds = (from + index) * step;
    const at = x(start + seconds);
    const label = svg("text", { x: at, y: 11 }, `${Number(seconds.toPrecision(6))} s`);
    return svg("g", { class: "tick" }, svg("path", { d: `M${at} ${AXIS - 4}V${height}` }), label);
  });
}

function links(block: Block, rows: Row[], { first, x, y }: Layout): SVGElement[] {
  return block.prediction.links.flatMap((group) => {
    const places = group.flatMap((reference) => {
      const [point, name, blockId = block.prediction.id] = reference.split(":").reverse();
      const owner = Object.hasOwn(block.followed, reference) ? undefined : blockId;
      const row = rows.find((row) => row.name === name && row.block?.prediction.id === owner);
      const time = row?.points.find(([name]) => name === point)?.[1];
      return row && time !== undefined && time >= first ? [`${x(time)} ${y(row)}`] : [];
    });
    if (places.length < 2) return [];
    return [svg("path", { class: "link", d: `M${places.join("L")}` }, svg("title", {}, group.join(" = ")))];
  });
}

function drawRow(row: Row, layout: Layout): SVGElement {
  const { block, name, points, unknown } = row;
  const { last, left, x } = layout;
  const y = layout.y(row);
  const kind = block ? (block.prediction.kinds[name] ?? "") : "anticipator";
  const id = `${block?.prediction.id ?? "anticipators"}:${name}`;
  const label = svg("text", { class: "name", x: 16, y: 14 }, name, svg("tspan", { dx: 6 }, left > 100 ? kind : ""));
  const unsure = block?.prediction.globalStart === null ? " unsure" : "";
  const group = svg("g", { class: `row${unsure}`, "data-kind": kind, "data-id": id });
  group.append(svg("svg", { y: y - 10, width: left - 8, height: 20 }, label, svg("title", {}, `${id} (${kind})`)));
  for (const [index, [point, time]] of (block ? points : []).entries()) {
    const until = points[index + 1]?.[1] ?? (unknown.length ? last : time);
    const phase = kind === "speech" ? "speech" : (PHASES[point] ?? "hold");
    const box = { x: x(time), y: y - BAR / 2, width: x(until) - x(time), height: BAR };
    const waiting = index === points.length - 1 ? " waiting" : "";
    if (box.width > 0) group.append(svg("rect", { class: `phase ${phase}${waiting}`, ...box }));
  }
  group.append(...marks(row, layout));
  if (unknown.length && !(block && points.length)) group.append(timeless(row, x(last), y));
  if (block?.end && block.end.status !== "DONE") {
    const height = layout.tight ? TIGHT_ROW : ROW;
    const box = { x: x(block.end.globalTime), y: y - height + BAR / 2 + 3, width: "100%", height };
    group.append(svg("rect", { class: "cut", ...box }));
  }
  return group;
}

/** Stands at the right edge for what has no place yet. */
function timeless({ block, unknown }: Row, x: number, y: number): SVGElement {
  const names = unknown.length > 2 ? `${unknown[0]} … ${unknown.at(-1)}` : unknown.join(", ");
  return svg("text", { class: "timeless", x: x - 4, y: y + 3.5 }, block ? "waits" : `${names}: no time yet`);
}

/** A dot for each point. Those that are linked are larger, and named where there is room. */
function marks(row: Row, layout: Layout): SVGElement[] {
  const { block, name, points } = row;
  const { first, tight, x } = layout;
  const y = layout.y(row);
  const linked = new Set(block?.prediction.links.flat());
  let free = 0;
  return points.flatMap(([point, time]) => {
    if (time < first) return [];
    const isLinked = !block || linked.has(`${name}:${point}`);
    const when = block ? `at ${block.prediction.behaviors[name]?.[point]?.toFixed(3)} s` : "as it is predicted";
    const passes: Record<string, number> = block?.prediction.globalStart === null ? {} : { "data-time": time };
    const title = svg("title", {}, `${name}:${point} ${when}`);
    const dot = block
      ? svg("circle", { class: "point", cx: x(time), cy: y, r: isLinked ? 4 : 2.5, ...passes }, title)
      : svg("path", { class: "point", d: `M${x(time)} ${y - 5.5}l5.5 5.5-5.5 5.5-5.5-5.5z`, ...passes }, title);
    if (!isLinked || (block && tight) || x(time) < free) return [dot];
    free = x(time) + LETTER_WIDTH * point.length + 6;
    return [dot, svg("text", { class: "point-name", x: x(time) + 4, y: y - BAR / 2 - 3 }, point)];
  });
}

// Memory against context. Only the lines are SVG, so that labels and hatching keep their size at any width.
import { element, placed, svg } from "./dom.ts";
import type { Answer, Line, Plot, Point, Tick } from "./types.ts";

type Level = "weights" | "cache" | "total";

// Between two levels of the stack; with no lower one, down to the axis.
function area(classes: string, points: Point[], upper: Level, lower?: Level): HTMLElement {
  const corner = (x: number, y: number): string => `${x * 100}% ${(1 - y) * 100}%`;
  const top = points.map((point) => corner(point.x, point[upper]));
  const bottom = points.map((point) => corner(point.x, lower ? point[lower] : 0)).reverse();
  const shape = element("div", { class: `area ${classes}` });
  shape.style.clipPath = `polygon(${[...top, ...bottom].join()})`;
  return shape;
}

function curve({ points }: Line, index: number): SVGElement {
  return svg("polyline", {
    class: `line-${index}`,
    points: points.map(({ x, total }) => `${x},${1 - total}`).join(" "),
  });
}

function mark(kind: string, { at, label }: Tick): HTMLElement {
  return placed(element("div", { class: kind }, element("span", {}, label)), at);
}

function inWords({ lines, limit }: Plot): string {
  const ranges = lines.map(({ name, points }) => `${name}: from ${points[0]?.label} to ${points.at(-1)?.label}.`);
  return [...ranges, limit ? `The limit is ${limit.label}.` : ""].join(" ");
}

function nearest(points: Point[], x: number): Point | undefined {
  return points.toSorted((a, b) => Math.abs(a.x - x) - Math.abs(b.x - x))[0];
}

export function chart(plot: Plot, { bars, compared }: Answer): HTMLElement[] {
  const points = plot.lines[0]?.points ?? [];
  const look = (kind: string): string =>
    bars.some(({ parts }) => parts.some((part) => part.kind === kind && part.estimated)) ? `${kind} estimated` : kind;
  const cursor = element("div", { class: "cursor", hidden: "" });
  const frame = element(
    "div",
    { class: "plot", role: "img", "aria-label": inWords(plot) },
    ...plot.up.map((tick) => mark("up", tick)),
    ...plot.across.map((tick) => mark("across", tick)),
    element(
      "div",
      { class: "curves" },
      area(look("weights"), points, "weights"),
      area(look("cache"), points, "cache", "weights"),
      area(look("reserve"), points, "total", "cache"),
      svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, ...plot.lines.map(curve)),
    ),
    plot.limit && mark("limit", plot.limit),
    mark("asked", plot.asked),
    cursor,
  );

  const usual = ["", compared?.title ?? ""];
  const readings = plot.lines.map((_, index) => element("span", { class: "reading" }, usual[index] ?? ""));
  const read = (x: number | undefined): void => {
    const found = plot.lines.map((line) => (x === undefined ? undefined : nearest(line.points, x)));
    readings.forEach((reading, index) => {
      reading.textContent = found[index]?.label ?? usual[index] ?? "";
    });
    placed(cursor, found[0]?.x ?? 0).hidden = !found[0];
  };
  frame.addEventListener("pointermove", ({ clientX }) => {
    const { left, width } = frame.getBoundingClientRect();
    read((clientX - left) / width);
  });
  frame.addEventListener("pointerleave", () => read(undefined));

  const keys = plot.lines.map(({ name }, index) =>
    element("li", { class: `line-${index}` }, element("b", {}, name), readings[index] ?? null),
  );
  return [frame, element("ul", { class: "lines" }, ...keys)];
}

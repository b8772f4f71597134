// Lays out an answer.
import { chart } from "./chart.ts";
import { showCopies } from "./copies.ts";
import { byId, element, placed, setText } from "./dom.ts";
import type { Answer, Bar, Figure, Part, Remedy, Size, Verdict } from "./types.ts";

const about = (text: string, estimated: boolean): string => (estimated ? `≈ ${text}` : text);
const lookOf = ({ kind, estimated }: Part): string => (estimated ? `${kind} estimated` : kind);

function key(look: string, label: string, size: Size, estimated: boolean): HTMLElement {
  return element("li", {}, element("i", { class: look }), `${label} `, element("b", {}, about(size.binary, estimated)));
}

function bar({ name, summary, parts, over }: Bar): HTMLElement {
  const inexact = parts.some(({ estimated }) => estimated);
  return element(
    "div",
    { class: "device" },
    element("p", {}, element("b", {}, name), element("span", {}, about(summary, inexact))),
    element(
      "div",
      { class: "bar", "aria-hidden": "true" },
      ...parts.map((part) => placed(element("i", { class: lookOf(part) }), part.share)),
      over && placed(element("span", { class: "excess" }), over.from),
    ),
    element(
      "ul",
      { class: "keys" },
      ...parts.map((part) => key(lookOf(part), part.label, part.size, part.kind === "free" ? inexact : part.estimated)),
      over && key("over", "Over by", over.size, inexact),
    ),
  );
}

function figure({ label, value, estimated, remark }: Figure): HTMLElement {
  const isSize = typeof value !== "string";
  const first = about(isSize ? value.binary : value, estimated);
  return element(
    "tr",
    { class: estimated ? "inexact" : "exact" },
    element("th", { scope: "row" }, element("span", {}, label), element("small", {}, remark)),
    element("td", { class: "status" }, element("span", {}, estimated ? "estimate" : "exact")),
    element("td", isSize ? { class: "binary", title: `${value.bytes} bytes` } : { class: "binary" }, first),
    element("td", { class: "decimal" }, isSize ? value.decimal : ""),
  );
}

// The command indents its arithmetic, and a narrow screen must wrap each line within its indent.
function steps(text: string): HTMLElement[] {
  return text
    .split("\n")
    .filter((line) => line !== "")
    .map((line) => placed(element("p", line.startsWith(" ") ? {} : { class: "lead" }, line.trim()), line.search(/\S/)));
}

export function showVerdict({ tone, title, detail }: Verdict, isCurrent: boolean): void {
  byId("verdict").dataset.tone = byId("strip").dataset.tone = tone;
  setText(byId("verdict-title"), title);
  setText(byId("verdict-detail"), detail);
  setText(byId("strip"), title);
  // What is left of an earlier answer stays in place, so that the page does not jump, but cannot pass for this one.
  for (const part of document.querySelectorAll<HTMLElement>(".answer")) part.inert = !isCurrent;
}

export function showAnswer(answer: Answer, apply: (remedy: Remedy) => void): void {
  const remedy = (offered: Remedy): HTMLElement => {
    const button = element("button", { type: "button" }, offered.title, " ", element("code", {}, offered.change));
    button.addEventListener("click", () => apply(offered));
    return element("li", {}, button);
  };
  const item = (text: string): HTMLElement => element("li", {}, text);

  showVerdict(answer.verdict, true);
  byId("subject").replaceChildren(...answer.subject.map(item));
  byId("bars").replaceChildren(...answer.bars.map(bar));
  byId("growth").hidden = !answer.plot;
  byId("caption").textContent = answer.plot?.caption ?? "";
  byId("chart").replaceChildren(...(answer.plot ? chart(answer.plot, answer) : []));
  byId("remedy-card").hidden = answer.remedies.length === 0;
  byId("remedies").replaceChildren(...answer.remedies.map(remedy));
  byId("figures").replaceChildren(...answer.figures.map(figure));
  byId("notes").replaceChildren(...answer.notes.map(item));
  byId("working").hidden = answer.arithmetic === "";
  byId("arithmetic").replaceChildren(...steps(answer.arithmetic));
  showCopies(answer.copies);
  byId("figure-card").hidden = byId("copy-card").hidden = false;
}

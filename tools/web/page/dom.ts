// Elements are only ever built from text, never from markup, so no file, hub reply or address can add any.

type Child = Node | string | null;
type Attributes = Record<string, string>;

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found as Kind;
}

function fill<Made extends Element>(made: Made, attributes: Attributes, children: Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.filter((child) => child !== null));
  return made;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes, ...children: Child[]): SVGElement {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// Gives the style sheet a length or a place as --at.
export function placed(target: HTMLElement, at: number): HTMLElement {
  target.style.setProperty("--at", String(at));
  return target;
}

// A screen reader repeats a live region whenever it is written to.
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

export function showProblem(field: string, message: string): void {
  setText(byId(`${field}-problem`), message);
  byId(field).setAttribute("aria-invalid", String(message !== ""));
  if (message !== "") byId(field).closest("details")?.setAttribute("open", "");
}

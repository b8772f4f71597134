// A text field that searches a list, and takes any other text too. It follows ARIA's editable combobox.
import { element } from "./dom.ts";
import type { Choice } from "./types.ts";

function comparable(text: string): string {
  return text.toLowerCase().replace(/[\s_-]/g, "");
}

// `choose` gets a listed name as soon as it is typed. Other text may be a hub id half typed, so it waits for Enter.
export function combobox(input: HTMLInputElement, choices: Choice[], choose: (value: string) => void): void {
  const list = element("ul", { id: `${input.id}-list`, role: "listbox", "aria-label": "Suggestions", tabindex: "-1" });
  const frame = element("div", { class: "combobox" });
  input.replaceWith(frame);
  frame.append(input, list);
  input.setAttribute("role", "combobox");
  input.setAttribute("aria-controls", list.id);
  input.setAttribute("aria-autocomplete", "list");

  let shown: Choice[] = [];
  let active = -1;
  let edited = false;

  function activate(index: number): void {
    list.children[active]?.setAttribute("aria-selected", "false");
    active = index;
    const option = list.children[active];
    option?.setAttribute("aria-selected", "true");
    option?.scrollIntoView({ block: "nearest" });
    if (option) input.setAttribute("aria-activedescendant", option.id);
    else input.removeAttribute("aria-activedescendant");
  }

  function show(matches: Choice[]): void {
    shown = matches;
    list.replaceChildren(
      ...shown.map(({ value, remark }, index) => {
        const option = element(
          "li",
          { id: `${list.id}-${index}`, role: "option" },
          value,
          element("small", {}, remark),
        );
        option.addEventListener("click", () => commit(value));
        return option;
      }),
    );
    list.hidden = shown.length === 0;
    input.setAttribute("aria-expanded", String(!list.hidden));
    activate(-1);
  }

  function commit(value: string): void {
    input.value = value;
    edited = false;
    show([]);
    choose(value);
  }

  function showAll(): void {
    show(choices);
    activate(choices.findIndex(({ value }) => value === input.value));
  }

  input.addEventListener("input", () => {
    edited = true;
    const typed = input.value.trim();
    const words = typed.split(/\s+/).map(comparable);
    const matches = choices.filter(({ value, remark }) =>
      words.every((word) => comparable(`${value}/${remark}`).includes(word)),
    );
    // "3060" means the 3060 before the 3060 Ti.
    const endsAlike = ({ value }: Choice): number => Number(comparable(value).endsWith(comparable(typed)));
    show(matches.sort((a, b) => endsAlike(b) - endsAlike(a)));
    const exact = shown.findIndex(({ value }) => comparable(value) === comparable(typed));
    // A slash is a hub id, and a unit is a size: Enter must not trade either for a longer name.
    const isSearch = typed !== "" && !/\/|^[\d.]+\s*gi?b$/i.test(typed);
    activate(exact >= 0 ? exact : isSearch && shown.length > 0 ? 0 : -1);
    if (exact >= 0) choose(typed);
  });
  input.addEventListener("keydown", (event) => {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      if (list.hidden) showAll();
      else activate((event.key === "ArrowDown" ? active + 1 : Math.max(active, 0) - 1 + shown.length) % shown.length);
    } else if (event.key === "Enter") commit(shown[active]?.value ?? input.value.trim());
    else if (event.key === "Escape") show([]);
    else return;
    event.preventDefault();
  });
  input.addEventListener("click", () => {
    if (!list.hidden || edited) return;
    showAll();
    input.select();
  });
  input.addEventListener("blur", () => (edited ? commit(shown[active]?.value ?? input.value.trim()) : show([])));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // the field keeps the focus
  show([]);
}

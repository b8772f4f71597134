// The copy buttons. They are made once, so that one keeps the focus while the answer changes.
import { byId, element } from "./dom.ts";
import type { Answer, Copy } from "./types.ts";

const confirmMilliseconds = 1500;

function row(key: keyof Answer["copies"], title: string): (copy: Copy) => void {
  const code = element("pre", { id: `${key}-text`, tabindex: "0", role: "group", "aria-label": title });
  const remark = element("p", { class: "hint" });
  const button = element("button", { type: "button", class: "button", "aria-label": `Copy the ${title}` }, "Copy");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(code); // a page served over plain HTTP may not write to the clipboard
      button.textContent = "Selected";
    }
    byId("copied").textContent = `${button.textContent} the ${title}.`;
    setTimeout(() => {
      button.textContent = "Copy";
      byId("copied").textContent = "";
    }, confirmMilliseconds);
  });
  byId("copies").append(element("div", { class: "copy" }, element("h3", {}, `The ${title}`), button, code, remark));
  return ({ text, remark: said }) => {
    code.textContent = text;
    remark.textContent = said;
    code.hidden = button.hidden = text === "";
  };
}

const command = row("command", "kvsize command");
const launch = row("launch", "launch line");
const assertion = row("assertion", "static_assert");

export function showCopies(copies: Answer["copies"]): void {
  command(copies.command);
  launch(copies.launch);
  assertion(copies.assertion);
}

// The form's controls. What they hold is in main.ts.
import { combobox } from "./combobox.ts";
import { byId, element, showProblem } from "./dom.ts";
import { type Engine, type FieldName, type Form, fieldNames, type Lists, type Problem, type Slider } from "./types.ts";

// Edits that follow each other with the same gesture are one step for Back.
export type Edit = (change: Partial<Form>, gesture?: string) => void;

const typedFields = ["layers", "heads", "dim", "context", "users", "count", "ram", "flags"] as const;
const searchedFields = ["model", "gpu", "compare"] as const;
const fieldsWithProblems = fieldNames.filter((name) => document.getElementById(`${name}-problem`));

const control = (name: FieldName | "slider"): HTMLInputElement => byId<HTMLInputElement>(name);

function fillSelect(name: FieldName, usual: string, choices: string[], value: string): void {
  const values = value === "" || choices.includes(value) ? choices : [...choices, value];
  control(name).replaceChildren(new Option(usual, ""), ...values.map((choice) => new Option(choice, choice)));
  control(name).value = value;
}

export class Fields {
  private readonly engines: Engine[];
  private stops: number[] = [];

  constructor(lists: Lists, edit: Edit, chooseEngine: (engine: Engine) => void) {
    this.engines = lists.engines;
    for (const name of typedFields) {
      control(name).addEventListener("input", () => edit({ [name]: control(name).value.trim() }, name));
    }
    for (const name of searchedFields) {
      combobox(control(name), name === "gpu" ? lists.gpus : lists.models, (value) => edit({ [name]: value }, name));
    }
    for (const name of ["cache", "weights"] as const) {
      control(name).addEventListener("change", () => edit({ [name]: control(name).value }));
    }
    for (const name of [...fieldsWithProblems, "line"]) {
      const hint = document.getElementById(`${name}-hint`) ? ` ${name}-hint` : "";
      byId(name).setAttribute("aria-describedby", `${name}-problem${hint}`);
    }
    control("slider").addEventListener("input", () => {
      control("context").value = String(this.stops[control("slider").valueAsNumber] ?? "");
      edit({ context: control("context").value }, "slider");
    });
    for (const engine of lists.engines) {
      const radio = element("input", { type: "radio", name: "engine", value: engine.command });
      radio.addEventListener("change", () => chooseEngine(engine));
      byId("engines").append(element("label", {}, radio, engine.title));
    }
    byId("show-help").addEventListener("click", () => byId<HTMLDialogElement>("help").showModal());
    byId("question").addEventListener("submit", (event) => event.preventDefault());
    byId("question").inert = false;
  }

  // For a form that did not come from typing.
  show(form: Form): void {
    const byShape = form.layers !== "" || form.heads !== "" || form.dim !== "";
    for (const name of [...typedFields, ...searchedFields]) control(name).value = form[name];
    for (const radio of byId("engines").querySelectorAll("input")) {
      radio.checked = radio.value === form.engine;
      radio.disabled = byShape && radio.value !== "";
    }
    byId("by-name").hidden = byShape;
    byId("by-shape").hidden = !byShape;
    byId("switch-shape").textContent = byShape ? "Choose by name" : "Type its shape";
    control("weights").disabled = byShape && form.weights === "";
    if (form.flags !== "" || form.ram !== "") byId<HTMLDetailsElement>("more").open = true;

    const engine = this.engines.find(({ command }) => command === form.engine);
    fillSelect("weights", "As published", engine?.weights ?? [], form.weights);
    fillSelect("cache", `${engine?.usualCache ?? "auto"} (default)`, engine?.caches ?? [], form.cache);
    // An engine's flags do not always mean what the labels suggest.
    byId("context-hint").textContent = engine?.command ? engine.contextHint : "";
    byId("users-hint").textContent = engine?.command ? engine.usersHint : "";
    control("users").placeholder = engine?.command ? "auto" : "1";
    byId("help-text").textContent = engine?.help ?? "";
  }

  showSlider({ stops, at, context }: Slider): void {
    this.stops = stops;
    const slider = control("slider");
    slider.max = String(stops.length - 1);
    // An engine may round the context up, which must not undo a step down.
    if (String(stops[slider.valueAsNumber]) !== control("context").value) slider.value = String(at);
    slider.setAttribute("aria-valuetext", `${context} tokens`);
    control("context").placeholder = `auto: ${context}`;
  }

  showProblems(problems: Problem[]): void {
    for (const name of fieldsWithProblems) {
      showProblem(name, problems.find(({ field }) => field === name)?.message ?? "");
    }
  }
}

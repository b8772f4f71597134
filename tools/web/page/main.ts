// Holds the question, and asks it whenever it changes.
import { readAddress, writeAddress } from "./address.ts";
import { showAnswer, showVerdict } from "./answer.ts";
import { call } from "./calculator.ts";
import { byId, showProblem } from "./dom.ts";
import { acceptFiles, pathOf } from "./dropping.ts";
import { Fields } from "./fields.ts";
import type { Answer, DroppedFile, Engine, Form, Lists, Problem, Remedy } from "./types.ts";

// With no gesture, the question came from the address.
type Cause = { gesture: string | undefined; isNewModel: boolean };
type EngineFields = Pick<Form, "cache" | "weights" | "flags">;

const noShape = { layers: "", heads: "", dim: "" };
const firstShape = { layers: "32", heads: "8", dim: "128" };

class Page {
  private form = readAddress();
  private readonly fields: Fields;
  private readonly leftWithEngines = new Map<string, EngineFields>();
  private leftForShape: Partial<Form> = {};
  private hasFiles = false;
  private questions = 0;
  private unasked: Cause | undefined;
  private isWorking = false;

  constructor(lists: Lists) {
    this.fields = new Fields(
      lists,
      (change, gesture) => this.edit(change, gesture),
      (engine) => this.chooseEngine(engine),
    );
    acceptFiles(
      (files) => this.useFiles(files),
      (message) => showProblem("model", message),
    );
    byId("switch-shape").addEventListener("click", () => this.switchShape());
    byId("line").addEventListener("input", () => this.paste(byId<HTMLTextAreaElement>("line").value));
    addEventListener("popstate", () => this.openAddress());
    this.openAddress();
  }

  private openAddress(): void {
    this.form = readAddress();
    this.fields.show(this.form);
    this.ask(undefined, true);
  }

  private edit(change: Partial<Form>, gesture = ""): void {
    this.form = { ...this.form, ...change };
    this.ask(gesture, "model" in change || "compare" in change);
  }

  private fillIn(change: Partial<Form>, gesture = ""): void {
    this.edit(change, gesture);
    this.fields.show(this.form);
  }

  // One question is worked on at a time, and the changes that come meanwhile make one more.
  private ask(gesture: Cause["gesture"], isNewModel: boolean): void {
    this.unasked = { gesture, isNewModel: isNewModel || (this.unasked?.isNewModel ?? false) };
    byId("summary").ariaBusy = "true";
    if (!this.isWorking) void this.askNext();
  }

  private async askNext(): Promise<void> {
    const cause = this.unasked;
    this.unasked = undefined;
    this.isWorking = cause !== undefined;
    if (!cause) return;
    const question = ++this.questions;
    const response = await call("ask", { form: this.form, isNewModel: cause.isNewModel }, () => {
      if (question !== this.questions) return;
      showVerdict({ tone: "none", title: "Reading from the hub…", detail: "Only the headers are fetched." }, false);
      void this.askNext(); // which need not wait for the hub
    });
    if (question !== this.questions) return;
    if ("problem" in response) this.refuse(response.problem);
    else this.show(response.answer, this.unasked ? undefined : cause.gesture);
    if (!this.unasked) byId("summary").ariaBusy = "false";
    void this.askNext();
  }

  private show(answer: Answer, gesture: Cause["gesture"]): void {
    this.fields.showProblems(answer.compareProblem ? [{ field: "compare", message: answer.compareProblem }] : []);
    this.fields.showSlider(answer.slider);
    showAnswer(answer, (remedy) => this.apply(remedy));
    if (gesture !== undefined) writeAddress(answer.form, gesture);
  }

  private refuse(problem: Problem): void {
    const lacksFiles = problem.field === "model" && this.form.model.startsWith(".") && !this.hasFiles;
    const detail = lacksFiles ? "A link does not carry files. Drop them here again." : problem.message;
    this.fields.showProblems([problem]);
    showVerdict({ tone: "none", title: "No answer yet", detail }, false);
  }

  // Each engine has its own flags and types. Those that the next one lacks wait for the user to come back.
  private chooseEngine(engine: Engine): void {
    const { cache, weights, flags } = this.form;
    this.leftWithEngines.set(this.form.engine, { cache, weights, flags });
    const left = this.leftWithEngines.get(engine.command);
    this.fillIn({
      engine: engine.command,
      cache: engine.caches.includes(cache) ? cache : (left?.cache ?? ""),
      weights: engine.weights.includes(weights) ? weights : (left?.weights ?? ""),
      flags: left?.flags ?? "",
    });
  }

  private switchShape(): void {
    if (byId("by-shape").hidden) {
      const { model, engine, cache, weights, flags } = this.form;
      this.leftForShape = { model, engine, weights, ...(engine ? { cache, flags } : {}) };
      this.fillIn({ ...firstShape, model: "", engine: "", weights: "", ...(engine ? { cache: "", flags: "" } : {}) });
      byId("layers").focus();
    } else {
      this.fillIn({ ...this.leftForShape, ...noShape });
      byId("model").focus();
    }
  }

  private useFiles(files: DroppedFile[]): void {
    this.hasFiles = true;
    void call("drop", { files });
    this.fillIn({ ...noShape, model: pathOf(files), weights: "" });
  }

  private async paste(line: string): Promise<void> {
    if (line.trim() === "") return showProblem("line", "");
    const response = await call("line", { line, form: this.form });
    showProblem("line", "problem" in response ? response.problem.message : "");
    if ("form" in response) this.fillIn(response.form, "line");
  }

  private async apply({ line }: Remedy): Promise<void> {
    const response = await call("line", { line, form: this.form });
    if ("problem" in response) return this.refuse(response.problem);
    this.fillIn(response.form);
    byId("summary").focus(); // the button is about to go
  }
}

// On a phone the verdict scrolls away while one edits, so a strip repeats it.
new IntersectionObserver((entries) => {
  byId("strip").hidden = entries.at(-1)?.isIntersecting ?? true;
}).observe(byId("verdict-title"));

const hub = document.querySelector<HTMLMetaElement>("meta[name=hub]")?.content ?? "";
const started = await call("start", { hub });
if ("problem" in started) showVerdict({ tone: "none", title: "No answer", detail: started.problem.message }, false);
else new Page(started);

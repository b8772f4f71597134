// What wasm/ sends. A place or a share is a fraction of its axis or bar.

export const fieldNames = [
  "engine",
  "model",
  "layers",
  "heads",
  "dim",
  "context",
  "users",
  "cache",
  "weights",
  "gpu",
  "count",
  "ram",
  "flags",
  "compare",
] as const;

export type FieldName = (typeof fieldNames)[number];
export type Form = Record<FieldName, string>;

export type Choice = { value: string; remark: string };

export type Engine = {
  command: string;
  title: string;
  contextHint: string;
  usersHint: string;
  usualCache: string;
  caches: string[];
  weights: string[];
  help: string;
};

export type Lists = { models: Choice[]; gpus: Choice[]; engines: Engine[] };

export type Size = { bytes: string; binary: string; decimal: string };
export type Verdict = { tone: "fits" | "close" | "fails" | "none"; title: string; detail: string };
export type Part = { kind: string; label: string; size: Size; share: number; estimated: boolean };
export type Bar = { name: string; summary: string; parts: Part[]; over: { from: number; size: Size } | null };
export type Figure = { label: string; value: Size | string; estimated: boolean; remark: string };
export type Remedy = { title: string; change: string; line: string };
export type Copy = { text: string; remark: string };
export type Slider = { stops: number[]; at: number; context: number };

export type Tick = { at: number; label: string };
export type Point = { x: number; weights: number; cache: number; total: number; label: string };
export type Line = { name: string; points: Point[] };
export type Plot = { caption: string; lines: Line[]; asked: Tick; limit: Tick | null; across: Tick[]; up: Tick[] };

export type Answer = {
  form: Form; // as the calculator understood it
  verdict: Verdict;
  subject: string[];
  bars: Bar[];
  plot: Plot | null;
  compared?: Verdict;
  compareProblem?: string;
  figures: Figure[];
  arithmetic: string;
  remedies: Remedy[];
  notes: string[];
  slider: Slider;
  copies: Record<"command" | "launch" | "assertion", Copy>;
};

// The field is empty where the message is about no one field.
export type Problem = { field: FieldName | ""; message: string };

export type DroppedFile = { name: string; data: Blob };

// Between the page and its worker.
export type Calls = {
  start: { request: { hub: string }; response: Lists };
  // With a new model, even one that was tried before, the hub's earlier refusals are forgotten.
  ask: { request: { form: Form; isNewModel: boolean }; response: { answer: Answer } };
  line: { request: { line: string; form: Form }; response: { form: Form } };
  drop: { request: { files: DroppedFile[] }; response: object };
};
export type Request = { [Kind in keyof Calls]: { kind: Kind } & Calls[Kind]["request"] }[keyof Calls];
export type Posted = { id: number; request: Request };
export type Returned = { id: number; response: object } | { id: number; waiting: true };

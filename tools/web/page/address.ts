// The question, in the part of the address that no server sees.
import { type Form, fieldNames } from "./types.ts";

const opening = "model=llama-3.1-8b&context=32768&gpu=rtx-4090";
const pauseMilliseconds = 1000; // a longer one ends a gesture
const settleMilliseconds = 150; // browsers limit how often an address may change

let last = { gesture: "", time: 0 };
let unwritten: string | undefined;
let timer = 0;

export function readAddress(): Form {
  clearTimeout(timer);
  unwritten = undefined;
  last = { gesture: "", time: 0 };
  const given = new URLSearchParams(location.hash.slice(1));
  const fields = fieldNames.some((name) => given.has(name)) ? given : new URLSearchParams(opening);
  return Object.fromEntries(fieldNames.map((name) => [name, fields.get(name) ?? ""])) as Form;
}

function settle(): void {
  clearTimeout(timer);
  if (unwritten !== undefined) history.replaceState(null, "", unwritten);
  unwritten = undefined;
}

// One drag, or one burst of typing, is one step for Back. An empty `gesture` is always a step of its own.
export function writeAddress(form: Form, gesture: string): void {
  const hash = `#${new URLSearchParams(fieldNames.filter((name) => form[name]).map((name) => [name, form[name]]))}`;
  if (hash === (unwritten ?? location.hash)) return;
  const continues = gesture !== "" && gesture === last.gesture && performance.now() - last.time < pauseMilliseconds;
  last = { gesture, time: performance.now() };
  if (continues) {
    clearTimeout(timer);
    unwritten = hash;
    timer = window.setTimeout(settle, settleMilliseconds);
  } else {
    settle();
    history.pushState(null, "", hash);
  }
}

// Runs the calculator. Only a worker may read a dropped file in place, a few bytes at a time.
import load, { type Module } from "kvsize-wasm";
import { fetchPart, type Wanted } from "./fetch-part.ts";
import type { DroppedFile, Posted, Request, Returned } from "./types.ts";

const folder = "/your-files";

const loading: Promise<Module> = load().then((wasm) => {
  wasm.FS.mkdir(folder);
  wasm.FS.mount(wasm.FS.filesystems.WORKERFS, {}, folder);
  wasm.FS.chdir(folder);
  return wasm;
});
const fetching = new Map<string, Promise<void>>();
let newestQuestion = 0;

function call(wasm: Module, request: object, body: Uint8Array = new Uint8Array()): { wanted?: Wanted[] } {
  const head = new TextEncoder().encode(JSON.stringify(request));
  const address = wasm._kvsize_request(head.length + body.length);
  wasm.HEAPU8.set(head, address);
  wasm.HEAPU8.set(body, address + head.length);
  return JSON.parse(wasm.UTF8ToString(wasm._kvsize_respond(head.length)));
}

function mount(wasm: Module, files: DroppedFile[]): object {
  wasm.FS.unmount(folder);
  wasm.FS.mount(wasm.FS.filesystems.WORKERFS, { blobs: files }, folder);
  return call(wasm, { kind: "newFiles" });
}

function supply(wasm: Module, wanted: Wanted): Promise<void> {
  const done =
    fetching.get(wanted.key) ??
    fetchPart(wanted).then(({ body, ...reply }) => {
      fetching.delete(wanted.key);
      call(wasm, { kind: "reply", key: wanted.key, ...reply }, body);
    });
  fetching.set(wanted.key, done);
  return done;
}

// wasm/transport.hpp says why a question is repeated.
async function respond(id: number, request: Request): Promise<object> {
  const wasm = await loading;
  if (request.kind === "drop") return mount(wasm, request.files);
  if (request.kind === "ask" && request.isNewModel) call(wasm, { kind: "newModel" });
  for (;;) {
    const response = call(wasm, request);
    if (!response.wanted) return response;
    postMessage({ id, waiting: true } satisfies Returned);
    await Promise.all(response.wanted.map((wanted) => supply(wasm, wanted)));
    if (id < newestQuestion) return { problem: { field: "", message: "a newer question took its place" } };
  }
}

addEventListener("message", async ({ data: { id, request } }: MessageEvent<Posted>) => {
  if (request.kind === "ask") newestQuestion = id;
  const response = await respond(id, request).catch((error: unknown) => ({
    problem: { field: "", message: `the calculator stopped (${String(error)}); reload the page` },
  }));
  postMessage({ id, response } satisfies Returned);
});

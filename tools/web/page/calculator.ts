// The page's side of the worker.
import type { Calls, Problem, Returned } from "./types.ts";

type Pending = { resolve: (response: object) => void; onWaiting: (() => void) | undefined };

const worker = new Worker("worker.js", { type: "module" });
const pending = new Map<number, Pending>();
let lastId = 0;

worker.addEventListener("message", ({ data }: MessageEvent<Returned>) => {
  if ("waiting" in data) return pending.get(data.id)?.onWaiting?.();
  pending.get(data.id)?.resolve(data.response);
  pending.delete(data.id);
});

worker.addEventListener("error", () => {
  const problem: Problem = { field: "", message: "the calculator did not load; reload the page" };
  for (const { resolve } of pending.values()) resolve({ problem });
});

// `onWaiting` is called if the response has to wait for the hub.
export function call<Kind extends keyof Calls>(
  kind: Kind,
  request: Calls[Kind]["request"],
  onWaiting?: () => void,
): Promise<Calls[Kind]["response"] | { problem: Problem }> {
  return new Promise<object>((resolve) => {
    pending.set(++lastId, { resolve, onWaiting });
    worker.postMessage({ id: lastId, request: { kind, ...request } });
  }) as Promise<Calls[Kind]["response"]>;
}

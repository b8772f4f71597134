// The site and a hub, each on a port of this machine.
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, extname, join } from "node:path";
import type { ModelFile } from "./models.ts";

export const root = join(import.meta.dirname, "../../..");
export const siteFolder = join(root, "build/web/site");

export type Server = { origin: string; requests: string[]; close: () => void };
export type Hub = Server & { repositories: Map<string, ModelFile[] | "gated">; sent: number };

async function listen(respond: RequestListener): Promise<Server> {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    respond(request, response);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { origin, requests, close: () => void server.close().closeAllConnections() };
}

// In a sub-folder, as many static hosts have it, and with `hub` in place of the public one.
export function serveSite(hub: string): Promise<Server> {
  const types: Record<string, string> = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
  };
  return listen(async ({ url = "" }, response) => {
    const name = url === "/kvsize/" ? "index.html" : basename(url);
    const bytes = url.startsWith("/kvsize/") && (await readFile(join(siteFolder, name)).catch(() => undefined));
    if (!bytes) return void response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": types[extname(name)] });
    response.end(name === "index.html" ? String(bytes).replace("https://huggingface.co", hub) : bytes);
  });
}

function sendRange(file: ModelFile, request: IncomingMessage, response: ServerResponse): number {
  const [start = 0, last = 0] = request.headers.range?.match(/\d+/g)?.map(Number) ?? [];
  const body = Buffer.alloc(Math.min(last + 1, file.size) - start);
  file.start.subarray(start, last + 1).copy(body);
  response.writeHead(206, { "Content-Range": `bytes ${start}-${start + body.length - 1}/${file.size}` }).end(body);
  return body.length;
}

// The three calls that kvsize makes. As on the real hub, a file is a redirect to where it is stored.
export async function serveHub(): Promise<Hub> {
  const commit = "0123456789abcdef0123456789abcdef01234567";
  const server = await listen((request, response) => {
    response.setHeader("Access-Control-Allow-Origin", "*");
    response.setHeader("Access-Control-Expose-Headers", "Content-Range, Link, X-Error-Code");
    const path = decodeURIComponent(request.url ?? "");
    const [, id = "", action, name] = path.match(/^(?:\/api\/models)?\/([^/]+\/[^/]+)\/(\w+)\/[^/]+\/?(.*)/) ?? [];
    const files = hub.repositories.get(id);
    if (!files) return void response.writeHead(401, { "X-Error-Code": "RepoNotFound" }).end();
    if (files === "gated") return void response.writeHead(401, { "X-Error-Code": "GatedRepo" }).end();
    if (action === "revision") return void response.end(JSON.stringify({ id, sha: commit }));
    if (action === "tree") {
      return void response.end(JSON.stringify(files.map(({ name, size }) => ({ type: "file", path: name, size }))));
    }
    const file = files.find((file) => file.name === name);
    if (!file) return void response.writeHead(404, { "X-Error-Code": "EntryNotFound" }).end();
    if (action === "stored") hub.sent += sendRange(file, request, response);
    else response.writeHead(302, { Location: request.url?.replace("/resolve/", "/stored/") }).end();
  });
  const hub: Hub = { ...server, repositories: new Map(), sent: 0 };
  return hub;
}

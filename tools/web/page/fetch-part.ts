// One request to the hub, broken off once it has given as much as was asked for.

export type Wanted = { key: string; url: string; start: number | null; most: number };

type Reply = { status: number; headers: Record<string, string>; brokenOff: boolean; failure: string; body: Uint8Array };

const timeoutMilliseconds = 60_000;

async function readUpTo(response: Response, end: number): Promise<Blob> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  const reader = response.body?.getReader();
  for (let size = 0; reader && size <= end; ) {
    const { value } = await reader.read();
    if (!value) break;
    chunks.push(value);
    size += value.length;
  }
  await reader?.cancel();
  return new Blob(chunks);
}

export async function fetchPart({ url, start, most }: Wanted): Promise<Reply> {
  try {
    const response = await fetch(url, {
      headers: start === null ? {} : { Range: `bytes=${start}-${start + most - 1}` },
      credentials: "omit",
      referrerPolicy: "no-referrer",
      signal: AbortSignal.timeout(timeoutMilliseconds),
    });
    // A server that ignores the range sends the file from its beginning.
    const skipped = response.status === 200 ? (start ?? 0) : 0;
    const read = await readUpTo(response, skipped + most);
    return {
      status: response.status,
      headers: Object.fromEntries(response.headers),
      brokenOff: read.size > skipped + most,
      failure: "",
      body: new Uint8Array(await read.slice(skipped, skipped + most).arrayBuffer()),
    };
  } catch (error) {
    const failure = error instanceof Error ? error.message : "the request failed";
    return { status: 0, headers: {}, brokenOff: false, failure, body: new Uint8Array() };
  }
}

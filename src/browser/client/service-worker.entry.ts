// Runs in each service worker. What a worker answers a navigation with never crosses the network as a document, so a
// file is kept back here until the session object has read it.
import { type FileHeaders, fileHeaders, hasContent, isFile } from "../downloads/file-types.ts";

interface FetchEvent {
  request: Request;
  respondWith(answer: Response | Promise<Response>): void;
}

interface KeptFile {
  description: FileHeaders & { id: string; url: string };
  reader: ReadableStreamDefaultReader<Uint8Array>;
  rest?: Uint8Array;
  /** Lets the navigation end. */
  begin(): void;
}

const PIECE_BYTES = 1024 * 1024;
/** A navigation must not wait for a session object that is away. */
const READER_WAIT_MS = 5000;

const files = new Map<string, KeptFile>();
const unclaimed: KeptFile["description"][] = [];
let wake: (() => void) | undefined;

async function keepIfFile({ url }: Request, response: Response): Promise<Response> {
  const headers = response instanceof Response && fileHeaders((name) => response.headers.get(name));
  if (!headers || !response.body || !hasContent(response.status) || !isFile(headers)) return response;
  const description = { ...headers, id: crypto.randomUUID(), url };
  const reader = response.body.getReader();
  await new Promise<void>((begin) => {
    files.set(description.id, { description, reader, begin });
    unclaimed.push(description);
    wake?.();
    setTimeout(begin, READER_WAIT_MS);
  });
  // A failure would bring up the worker's offline page. "No content" leaves the page where it is.
  return new Response(null, { status: 204 });
}

const keeper = {
  async next(): Promise<KeptFile["description"] | undefined> {
    if (unclaimed.length === 0) await new Promise<void>((resolve) => (wake = resolve));
    return unclaimed.shift();
  },
  /** Base64 of the next piece, or null at the end. It throws if the body breaks. */
  async read(id: string): Promise<string | null> {
    const file = files.get(id) as KeptFile;
    file.begin();
    const bytes = file.rest?.length ? file.rest : (await file.reader.read()).value;
    file.rest = bytes?.subarray(PIECE_BYTES);
    return bytes ? bytes.subarray(0, PIECE_BYTES).toBase64() : null;
  },
  forget(id: string): void {
    files.get(id)?.begin();
    files
      .get(id)
      ?.reader.cancel()
      .catch(() => {});
    files.delete(id);
  },
};

const scope = globalThis as unknown as Record<symbol, unknown> & { FetchEvent: { prototype: FetchEvent } };
const key = Symbol.for("tiller.files");
// After a reconnection the script comes again.
if (!scope[key]) {
  const { prototype } = scope.FetchEvent;
  prototype.respondWith = new Proxy(prototype.respondWith, {
    apply(native, event: FetchEvent, [answer]) {
      if (event.request.mode !== "navigate") return native.call(event, answer);
      native.call(
        event,
        Promise.resolve(answer).then((response) => keepIfFile(event.request, response)),
      );
    },
  });
  scope[key] = keeper;
}

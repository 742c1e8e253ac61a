// A session's downloads. Each is streamed into the account's Workspace under its own id.
import { unescape as percentDecode } from "node:querystring";
import type { IncomingDownload } from "../browser/host.ts";
import { cleanFilename, saveFile } from "../files/files.ts";
import { fileTooLarge } from "../files/put-stream.ts";
import { TillerError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Download } from "../protocol/observation.ts";
import type { Env } from "../runtime/env.ts";
import { newId } from "../runtime/ids.ts";
import { isTextFile, redactStream } from "../secrets/file-redaction.ts";
import type { Secret } from "../secrets/redactor.ts";

const STORAGE_KEY = "downloads";
const MOST_DOWNLOADS = 500;
/** How long a download that a page has asked for is still expected to begin. */
const REQUEST_WAIT_MS = 15_000;

interface Owner {
  env: Env;
  accountId: string;
  kv: SyncKvStorage;
  /** Redacts and cuts. */
  clean(text: string, length?: number): string;
  credentialIds(): readonly string[] | undefined;
  secrets(): readonly Secret[];
  finished(download: Download): void;
}

function nameFromUrl(url: string, contentType: string): string {
  const segment = url.startsWith("http") ? (URL.parse(url)?.pathname.split("/").at(-1) ?? "") : "";
  const name = percentDecode(segment) || "download";
  return contentType === "application/pdf" && !/\.pdf$/i.test(name) ? `${name}.pdf` : name;
}

export class Downloads {
  readonly list: Download[];
  readonly #owner: Owner;
  #requests: { url: string; filename: string; at: number }[] = [];
  /** Downloads that began before the page's word of them arrived. */
  #unannounced: { url: string; at: number }[] = [];

  constructor(owner: Owner) {
    this.#owner = owner;
    const stored = owner.kv.get<Download[]>(STORAGE_KEY) ?? [];
    this.list = stored.map((download) =>
      download.state === "in_progress" ? { ...download, state: "failed", error: "The service restarted." } : download,
    );
  }

  get unfinished(): number {
    this.#requests = this.#requests.filter(({ at }) => Date.now() - at < REQUEST_WAIT_MS);
    return this.#requests.length + this.list.filter(({ state }) => state === "in_progress").length;
  }

  expect(url: string, filename: string): void {
    const begun = this.#unannounced.findIndex(
      (download) => download.url === url && Date.now() - download.at < REQUEST_WAIT_MS,
    );
    if (begun >= 0) this.#unannounced.splice(begun, 1);
    else this.#requests.push({ url, filename, at: Date.now() });
  }

  /** A request that was refused, or that turned out to be a navigation, brings no download. */
  expectNothing(): void {
    this.#requests = [];
  }

  /** The name that the page asked for. A redirect changes the address, so the oldest request stands in. */
  #takeRequest(url: string): string | undefined {
    const key = url.slice(0, 4000);
    const exact = this.#requests.findIndex((request) => request.url === key);
    const [request] = this.#requests.splice(Math.max(0, exact), 1);
    if (!request) this.#unannounced = [...this.#unannounced.slice(-100), { url: key, at: Date.now() }];
    return request?.filename;
  }

  async receive({
    url,
    filename,
    contentType,
    declaredBytes = 0,
    body,
  }: IncomingDownload): Promise<Download | undefined> {
    const { env, accountId, kv, clean } = this.#owner;
    const asked = this.#takeRequest(url);
    if (this.list.length >= MOST_DOWNLOADS) return;
    const download: Download = {
      id: newId("file"),
      filename: cleanFilename(clean(filename || asked || nameFromUrl(url, contentType))),
      url: url.startsWith("data:") ? "data:" : clean(url),
      state: "in_progress",
      bytes: 0,
    };
    this.list.push(download);
    kv.put(STORAGE_KEY, this.list);
    try {
      if (typeof body === "string") throw new TillerError("navigation_failed", body);
      if (declaredBytes > LIMITS.fileBytes) throw fileTooLarge();
      const counter = new TransformStream<Uint8Array, Uint8Array>({
        transform(chunk, controller) {
          download.bytes += chunk.length;
          controller.enqueue(chunk);
        },
        flush() {
          if (download.bytes < declaredBytes) throw new Error("The download was cut short");
        },
      });
      const secrets = isTextFile(contentType, download.filename) ? this.#owner.secrets() : [];
      const file = {
        id: download.id,
        filename: download.filename,
        contentType,
        credentialIds: this.#owner.credentialIds,
      };
      const saved = await saveFile(env, accountId, { ...file, body: redactStream(body.pipeThrough(counter), secrets) });
      download.bytes = saved.bytes;
      download.state = "completed";
    } catch (error) {
      download.state = "failed";
      download.error = error instanceof TillerError ? error.message : "The transfer broke off.";
    }
    kv.put(STORAGE_KEY, this.list);
    this.#owner.finished(download);
    return download;
  }
}

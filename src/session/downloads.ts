// A session's downloads. Each is streamed into the account's Workspace under its own id.
import { downloadName } from "../browser/downloads/file-names.ts";
import { type IncomingDownload, StartOver } from "../browser/host.ts";
import { cleanFilename, saveFile } from "../files/files.ts";
import { fileTooLarge } from "../files/put-stream.ts";
import { TillerError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Download } from "../protocol/observation.ts";
import type { Env } from "../runtime/env.ts";
import { newId } from "../runtime/ids.ts";
import { FileRedaction, isTextFile } from "../secrets/file-redaction.ts";
import type { Secret } from "../secrets/spellings.ts";
import { ExpectedDownloads } from "./expected-downloads.ts";

/** The list is stored in pages, since a row holds 2 MB. */
const PAGE_LENGTH = 500;
const pageKey = (page: number): string => (page === 0 ? "downloads" : `downloads/${page}`);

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

export class Downloads {
  readonly list: Download[] = [];
  readonly expected = new ExpectedDownloads();
  readonly #owner: Owner;
  #inProgress = 0;

  constructor(owner: Owner) {
    this.#owner = owner;
    for (let page = 0; this.list.length === page * PAGE_LENGTH; page++)
      this.list.push(...(owner.kv.get<Download[]>(pageKey(page)) ?? []));
    for (const download of this.list)
      if (download.state === "in_progress")
        Object.assign(download, { state: "failed", error: "The service restarted." });
  }

  get unfinished(): number {
    return this.expected.count + this.#inProgress;
  }

  #store(index: number): void {
    const page = Math.floor(index / PAGE_LENGTH);
    this.#owner.kv.put(pageKey(page), this.list.slice(page * PAGE_LENGTH, (page + 1) * PAGE_LENGTH));
  }

  async #save(download: Download, { contentType = "", declaredBytes = 0, body }: IncomingDownload): Promise<void> {
    const { env, accountId, credentialIds } = this.#owner;
    if (declaredBytes > LIMITS.fileBytes) throw fileTooLarge();
    async function* counted(): AsyncGenerator<Uint8Array> {
      download.bytes = 0;
      for await (const chunk of body) {
        download.bytes += chunk.length;
        yield chunk;
      }
      if (download.bytes < declaredBytes) throw new Error("The download was cut short");
    }
    const { id, filename } = download;
    const redaction = new FileRedaction(this.#owner.secrets(), isTextFile(contentType, filename));
    const isRedacted = (): boolean => redaction.hasRedacted;
    const file = { id, filename, contentType, credentialIds, isRedacted, body: redaction.apply(counted()) };
    const { bytes, redacted } = await saveFile(env, accountId, file);
    Object.assign(download, { bytes, redacted });
  }

  /** Past the limit, each one takes the place of the last that was refused. */
  async receive(incoming: IncomingDownload): Promise<Download> {
    const { clean } = this.#owner;
    const { url } = incoming;
    const asked = this.expected.take(url);
    const name = clean(downloadName({ ...incoming, suggested: incoming.suggested || asked }));
    const download: Download = {
      id: newId("file"),
      filename: cleanFilename(name.replace(/[\\/]/g, "_")),
      url: url.startsWith("data:") ? "data:" : clean(url),
      state: "in_progress",
      bytes: 0,
    };
    const index = Math.min(this.list.length, LIMITS.downloads);
    this.list[index] = download;
    this.#store(index);
    this.#inProgress++;
    try {
      if (index === LIMITS.downloads)
        throw new TillerError("too_large", `A session keeps ${LIMITS.downloads} downloads at most. Open a new one.`);
      await this.#save(download, incoming).catch((error: unknown) =>
        error instanceof StartOver
          ? this.#save(download, { contentType: incoming.contentType, url, body: error.body })
          : Promise.reject(error),
      );
      download.state = "completed";
    } catch (error) {
      download.state = "failed";
      download.error = error instanceof TillerError ? clean(error.message) : "The transfer broke off.";
    }
    this.#inProgress--;
    this.#store(index);
    this.#owner.finished(download);
    return download;
  }
}

// Downloads that are on their way, but have no response yet. A page says that it has asked for one in its next answer,
// which may come before or after the browser's word of it.

/** A request that the browser has shown no sign of for this long was dropped, as a sandbox's is. */
const REQUEST_WAIT_MS = 5000;
/** Word from a page waits for the next call. */
const ANNOUNCEMENT_WAIT_MS = 15_000;

export class ExpectedDownloads {
  #requests: { url: string; filename: string; at: number }[] = [];
  /** Downloads that began before the page's word of them arrived. */
  #unannounced: { url: string; at: number }[] = [];
  #underWay = 0;

  get count(): number {
    if (this.#underWay === 0) this.#requests = this.#requests.filter(({ at }) => Date.now() - at < REQUEST_WAIT_MS);
    return this.#requests.length + this.#underWay;
  }

  announce(url: string, filename: string): void {
    const begun = this.#unannounced.findIndex(
      (download) => download.url === url && Date.now() - download.at < ANNOUNCEMENT_WAIT_MS,
    );
    if (begun >= 0) this.#unannounced.splice(begun, 1);
    else this.#requests.push({ url, filename, at: Date.now() });
  }

  /** The browser is at work on one, however long that takes, until the result is called. */
  underWay(): () => void {
    this.#underWay++;
    return () => {
      this.#underWay--;
      for (const request of this.#requests) request.at = Date.now();
    };
  }

  /** A request that was refused brings no download. */
  clear(): void {
    this.#requests = [];
  }

  /** The name that the page asked for. A redirect changes the address, so the oldest request stands in. */
  take(url: string): string | undefined {
    const key = url.slice(0, 4000);
    const exact = this.#requests.findIndex((request) => request.url === key);
    const [request] = this.#requests.splice(Math.max(0, exact), 1);
    if (!request) this.#unannounced = [...this.#unannounced.slice(-100), { url: key, at: Date.now() }];
    return request?.filename;
  }
}

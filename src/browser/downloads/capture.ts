// Picks out the paused responses that the browser would save, and makes downloads of them.
import { Buffer } from "node:buffer";
import { ignoreFailure } from "../cdp.ts";
import type { GuardLine } from "../guard-line.ts";
import type { OpenTabs } from "../open-tabs.ts";
import type { Tab } from "../tab.ts";
import { hasContent, isAttachment, isFile } from "./file-types.ts";
import { addressOf, headersOf, orStartOver, type Paused, ResponseTaker } from "./responses.ts";
import { fetchAgain, type SecondAnswer, saveResponse } from "./saving.ts";
import { noBytes } from "./streams.ts";

/** A body without a type is looked at whole, in one message. */
const LARGEST_UNTYPED_BYTES = 8 * 1024 * 1024;
/** The bytes by which browsers tell a binary file from text, less those of UTF-16. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is looked for
const BINARY = /^(?!\xfe\xff|\xff\xfe).{0,1024}?[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]/s;

const isRedirect = ({ responseStatusCode: status = 0 }: Paused): boolean => status >= 300 && status < 400;

/** The body, and a promise for its end. */
function watched(body: AsyncIterable<Uint8Array>): [AsyncGenerator<Uint8Array>, PromiseWithResolvers<void>] {
  const ending = Promise.withResolvers<void>();
  async function* read(): AsyncGenerator<Uint8Array> {
    try {
      yield* body;
    } finally {
      ending.resolve();
    }
  }
  return [read(), ending];
}

export class FileCapture {
  readonly #browser: OpenTabs;
  readonly #line: GuardLine;
  readonly #taker: ResponseTaker;
  /** Links with a `download` attribute that wait for their response, by address. Each ends the wait when called. */
  readonly #links = new Map<string, (() => void)[]>();

  constructor(browser: OpenTabs, line: GuardLine) {
    this.#browser = browser;
    this.#line = line;
    this.#taker = new ResponseTaker(line);
    void line.closed.then(() => {
      for (const stopExpecting of [...this.#links.values()].flat()) stopExpecting();
    });
  }

  /** The browser goes on to announce a link's download even though its request was ended here. */
  #endLink({ frameId, networkId }: Paused): void {
    if (networkId === undefined) this.#browser.endedLinks.add(frameId);
  }

  /** A link with a `download` attribute is fetched as a document that the page's network events never mention. */
  noteRequest(paused: Paused, goesOn: boolean): void {
    const place = this.#browser.findFrame(paused.frameId);
    if (!goesOn) this.#endLink(paused);
    else if (place && paused.networkId !== undefined) place.frame.isPosting = paused.request.method !== "GET";
    else if (place?.tab.isSetUp && !place.frame.isBlank) {
      const address = addressOf(paused);
      this.#links.set(address, [...(this.#links.get(address) ?? []), this.#browser.host.expectDownload()]);
    }
  }

  /** Whether this answers a link. */
  #takeLink(paused: Paused): boolean {
    const address = addressOf(paused);
    const [stopExpecting, ...others] = (paused.networkId === undefined && this.#links.get(address)) || [];
    if (others.length > 0) this.#links.set(address, others);
    else if (stopExpecting) this.#links.delete(address);
    stopExpecting?.();
    return stopExpecting !== undefined;
  }

  /** Whether the response has been dealt with. `failure` is why it holds nothing, if that is known. */
  async capture(paused: Paused, failure: string | undefined): Promise<boolean> {
    if (this.#taker.noteBreak(paused)) return true;
    const { frameId, request, responseStatusCode: status = 0 } = paused;
    const isLink = this.#takeLink(paused);
    if (isRedirect(paused)) return false;
    const fault = failure ?? (hasContent(status) ? undefined : `the server answered HTTP ${status}`);
    const answerSecond = this.#browser.secondRequests.get(frameId);
    if (answerSecond) return this.#answerSecondRequest(paused, fault, answerSecond).then(() => true);
    if (isLink && fault) {
      this.#endLink(paused);
      await this.#browser.host.download({ url: request.url, body: noBytes(`It could not be fetched: ${fault}.`) });
      return true;
    }
    if (fault) return false;
    if (!isLink && !isFile(headersOf(paused))) return this.#saveIfUntypedFile(paused);
    this.#endLink(paused);
    await this.#save(paused, isLink);
    return true;
  }

  /** A link that has been used up may answer with a page that says so. */
  async #answerSecondRequest(
    paused: Paused,
    fault: string | undefined,
    answer: (given: SecondAnswer) => void,
  ): Promise<void> {
    const headers = headersOf(paused);
    const isPage = !isFile(headers) && !/^(text\/plain)?$/.test(headers.contentType);
    if (fault || isPage) return answer(fault ?? "a page came in its place");
    const [body, ending] = watched(this.#taker.take(paused));
    answer(body);
    await ending.promise;
  }

  /** The tab whose next page this was to be. */
  #tabAwaiting({ frameId }: Paused): Tab | undefined {
    return this.#browser.tabs.find(({ top }) => top.id === frameId);
  }

  /** A link's download belongs to no navigation, so nothing that the page does can end it. */
  async #save(paused: Paused, isLink: boolean): Promise<void> {
    const browser = this.#browser;
    const { url, method, headers } = paused.request;
    const tab = isLink ? undefined : browser.findFrame(paused.frameId)?.tab;
    const loaderId = tab?.top.loaderId;
    const [transfer, ending] = watched(this.#taker.take(paused));
    for (const held of browser.tabs)
      if (held === tab || held.targetId === tab?.openerId) held.hold.freezeDuring(ending.promise);
    const body = orStartOver(transfer, method === "GET" ? fetchAgain(browser, url, headers.Referer) : undefined);
    const awaiting = isLink ? undefined : this.#tabAwaiting(paused);
    await saveResponse(browser, { ...headersOf(paused), url, body }, awaiting);
    ending.resolve();
    // A request whose body was taken on a line that has dropped would wait for ever.
    if (!this.#line.isOpen && awaiting?.top.phase === "fetching" && awaiting.top.loaderId === loaderId)
      void ignoreFailure(awaiting.cdp.send("Page.stopLoading"));
  }

  /** One that is too large for this, or of unknown length, is asked for again if Chrome finds it to be a file. */
  async #saveIfUntypedFile(paused: Paused): Promise<boolean> {
    const { requestId, request } = paused;
    const headers = headersOf(paused);
    const { contentType, declaredBytes = Number.POSITIVE_INFINITY } = headers;
    if (contentType || isAttachment(headers) || declaredBytes > LARGEST_UNTYPED_BYTES) return false;
    const answer = await this.#line.inner.send("Fetch.getResponseBody", { requestId }).catch(() => undefined);
    const bytes = Buffer.from(answer?.body ?? "", answer?.base64Encoded ? "base64" : "utf8");
    const start = bytes.toString("latin1", 0, 1025);
    const isPdf = start.startsWith("%PDF-");
    if (!isPdf && !BINARY.test(start)) return false;
    const file = { ...headers, contentType: isPdf ? "application/pdf" : "", url: request.url };
    await saveResponse(this.#browser, { ...file, body: new Blob([bytes]).stream() }, this.#tabAwaiting(paused));
    return true;
  }
}

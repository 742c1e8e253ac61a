import { type Browser, Tiller as Client, type Observation } from "../../../sdk/typescript/src/index.ts";
import { LIMITS } from "../../../src/protocol/limits.ts";
import type { Service } from "../../support/service.ts";
import type { Tool } from "./tool.ts";

export const WHOLE_PAGE = { max_chars: LIMITS.treeChars };

/** Well inside a frame's life. */
const FRAME_KEPT_MS = 20_000;

/** Through the TypeScript SDK, which sends an Idempotency-Key with every action. */
export class Tiller implements Tool {
  readonly name = "Tiller";
  readonly client: Client;
  readonly browser: Browser;
  #readAt = -Infinity;

  private constructor(client: Client, browser: Browser) {
    this.client = client;
    this.browser = browser;
  }

  static async open(service: Service, url?: string): Promise<Tiller> {
    const client = new Client({ baseUrl: service.url, apiKey: service.key, maxRetries: 0 });
    return new Tiller(client, await client.browsers.create({ url, ttl_seconds: 3600 }));
  }

  async #noted(reading: Promise<Observation>): Promise<Observation> {
    const observation = await reading;
    this.#readAt = performance.now();
    return observation;
  }

  async #act(action: () => Promise<Observation>): Promise<string> {
    if (performance.now() - this.#readAt > FRAME_KEPT_MS) await this.read({ max_chars: 100 });
    return wholeTree(await this.#noted(action()));
  }

  read(options?: Parameters<Browser["observe"]>[0]): Promise<Observation> {
    return this.#noted(this.browser.observe(options));
  }

  verb<Answer>(name: string, body: object): Promise<Answer> {
    return this.client.request<Answer>("POST", `/v1/sessions/${this.browser.id}/${name}`, { body });
  }

  /** A navigation answers with its observation, so Tiller needs no second call. */
  goto(url: string): Promise<string> {
    return this.#act(() => this.browser.navigate(url, WHOLE_PAGE));
  }

  async observe(): Promise<string> {
    return wholeTree(await this.read(WHOLE_PAGE));
  }

  async observeChanges(): Promise<string> {
    return (await this.read({ ...WHOLE_PAGE, diff: true })).tree_diff ?? "";
  }

  click(ref: string): Promise<string> {
    return this.#act(() => this.browser.click(ref));
  }

  async close(): Promise<void> {
    await this.browser.close();
  }
}

function wholeTree({ tree, truncated }: Observation): string {
  if (truncated || tree === undefined) throw new Error("Tiller did not return the whole page.");
  return tree;
}

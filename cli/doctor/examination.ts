// What the checks share: the service, one browser, and the list of things to remove afterwards.
import { type Browser, type Diagnostics, type Tiller, TillerError } from "../../sdk/typescript/src/index.ts";

const TTL_SECONDS = 300;

/** A check that does not apply, or cannot be made. */
export class Skipped extends Error {}

export function expectThat(holds: unknown, otherwise: string): asserts holds {
  if (!holds) throw new Error(otherwise);
}

export class Examination {
  readonly client: Tiller;
  readonly url: string;
  /** Another hostname of the same service. */
  readonly secondUrl: string | undefined;
  readonly pageUrl: string;
  /** Undefined without the operator's key. */
  setup: Diagnostics | undefined;
  browser: Browser | undefined;
  /** Of the call that the present check is about. */
  measuredMs: number | undefined;
  readonly #leftovers = new Map<string, () => Promise<unknown>>();

  constructor(client: Tiller, url: string, secondUrl: string | undefined) {
    this.client = client;
    this.url = url;
    this.secondUrl = secondUrl;
    this.pageUrl = `${url}/doctor`;
  }

  requireOperator(): Diagnostics {
    if (this.setup) return this.setup;
    throw new Skipped("needs the operator's key");
  }

  async timed<Value>(call: () => Promise<Value>): Promise<Value> {
    const startedAt = performance.now();
    try {
      return await call();
    } finally {
      this.measuredMs = performance.now() - startedAt;
    }
  }

  removeLater(id: string, remove: () => Promise<unknown>): void {
    this.#leftovers.set(id, remove);
  }

  /** Returns the ids of what could not be removed. */
  async cleanUp(): Promise<string[]> {
    const left: string[] = [];
    for (const [id, remove] of [...this.#leftovers].reverse()) {
      await remove().catch((error: unknown) => (error instanceof TillerError && error.status === 404) || left.push(id));
    }
    this.#leftovers.clear();
    return left;
  }

  async open(options: { url?: string; blocked_domains?: string[] }): Promise<Browser> {
    const browser = await this.client.browsers.create({ ttl_seconds: TTL_SECONDS, ...options });
    this.removeLater(browser.id, () => browser.close());
    return browser;
  }

  /** The shared browser, on the doctor's page as it first loads. */
  async freshPage(): Promise<Browser> {
    if (!this.browser) throw new Skipped("needs a browser that shows the doctor's page");
    await this.browser.navigate(this.pageUrl);
    return this.browser;
  }

  async stage(bytes: Uint8Array): Promise<string> {
    const { id } = await this.client.files.upload("doctor.bin", bytes);
    this.removeLater(id, () => this.client.files.delete(id));
    return id;
  }
}

export async function refOf(browser: Browser, name: string): Promise<string> {
  const ref = (await browser.find({ name })).matches.find((match) => match.name === name)?.ref;
  expectThat(ref, `the page shows no "${name}"`);
  return ref;
}

export interface Check {
  name: string;
  /** What to do if it fails. */
  mend: string;
  /** Says what it found. */
  run(examination: Examination): Promise<string>;
}

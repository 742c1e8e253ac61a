// A user of the API who sees the tree and nothing else: no selectors, boxes or screenshots.
import type { Observation } from "../../src/protocol/observation.ts";
import type { Service } from "../support/service.ts";

export class User {
  /** A staged file, receipt.txt. */
  readonly fileId: string;
  readonly #service: Service;
  readonly #path: string;
  #last: Observation | undefined;

  constructor(service: Service, browserId: string, fileId: string) {
    this.#service = service;
    this.#path = `/v1/browsers/${browserId}`;
    this.fileId = fileId;
  }

  get tree(): string {
    return this.#last?.tree ?? "";
  }

  /** What the application says of itself. Only the judge looks at this. */
  async state(): Promise<unknown> {
    this.#last = await this.#service.call<Observation>("GET", `${this.#path}/observe`);
    return JSON.parse(this.#last.title || "null");
  }

  async open(url: string): Promise<void> {
    await this.state();
    await this.act("navigate", { url });
    await this.act("wait", { state: "load", ms: 300 });
  }

  async act(type: string, params: Record<string, unknown> = {}): Promise<void> {
    const body = { type, frame_id: this.#last?.frame_id, ...params };
    this.#last = await this.#service.call<Observation>("POST", `${this.#path}/action`, body);
  }

  /** The ref of the first line that matches, of those after the first that matches `after`. */
  ref(line: RegExp, after = /^/): string {
    const lines = this.tree.split("\n");
    const start = lines.findIndex((text) => after.test(text));
    const found = start < 0 ? undefined : lines.slice(start).find((text) => /^ *\[ref=/.test(text) && line.test(text));
    const ref = /ref=(e\d+)/.exec(found ?? "")?.[1];
    if (!ref) throw new Error(`No line with a ref matches ${line}.`);
    return ref;
  }

  on(line: RegExp, type: string, params: Record<string, unknown> = {}): Promise<void> {
    return this.act(type, { ref: this.ref(line), ...params });
  }

  reads(text: RegExp): void {
    if (!text.test(this.tree)) throw new Error(`The tree does not show ${text}.`);
  }
}

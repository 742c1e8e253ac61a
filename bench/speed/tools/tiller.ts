import { LIMITS } from "../../../src/protocol/limits.ts";
import type { Observation } from "../../../src/protocol/observation.ts";
import type { Service } from "../../support/service.ts";
import type { Tool } from "./tool.ts";

export const WHOLE_PAGE = `max_chars=${LIMITS.treeChars}`;

/** Well inside a frame's life. */
const FRAME_KEPT_MS = 20_000;

export class Tiller implements Tool {
  readonly name = "Tiller";
  readonly #service: Service;
  readonly #id: string;
  #frame = { id: "", at: -Infinity };

  private constructor(service: Service, id: string) {
    this.#service = service;
    this.#id = id;
  }

  static async open(service: Service, url?: string): Promise<Tiller> {
    const { id } = await service.call<{ id: string }>("POST", "/v1/browsers", { url, ttl_seconds: 3600 });
    return new Tiller(service, id);
  }

  async #call(method: string, route: string, body?: object): Promise<Observation> {
    const observation = await this.#service.call<Observation>(method, `/v1/browsers/${this.#id}/${route}`, body);
    this.#frame = { id: observation.frame_id, at: performance.now() };
    return observation;
  }

  async #act(action: object, query = ""): Promise<Observation> {
    if (performance.now() - this.#frame.at > FRAME_KEPT_MS) await this.read("max_chars=100");
    return this.#call("POST", `action?${query}`, { ...action, frame_id: this.#frame.id });
  }

  read(query = ""): Promise<Observation> {
    return this.#call("GET", `observe?${query}`);
  }

  verb<Answer>(name: string, body: object): Promise<Answer> {
    return this.#service.call<Answer>("POST", `/v1/sessions/${this.#id}/${name}`, body);
  }

  /** A navigation answers with its observation, so Tiller needs no second call. */
  async goto(url: string): Promise<string> {
    return wholeTree(await this.#act({ type: "navigate", url }, WHOLE_PAGE));
  }

  async observe(): Promise<string> {
    return wholeTree(await this.read(WHOLE_PAGE));
  }

  async observeChanges(): Promise<string> {
    return (await this.read(`${WHOLE_PAGE}&diff=1`)).tree_diff ?? "";
  }

  async click(ref: string): Promise<string> {
    return wholeTree(await this.#act({ type: "click", ref }));
  }

  async close(): Promise<void> {
    await this.#service.call("DELETE", `/v1/browsers/${this.#id}`);
  }
}

function wholeTree({ tree, truncated }: Observation): string {
  if (truncated || tree === undefined) throw new Error("Tiller did not return the whole page.");
  return tree;
}

import type { ExtractAnswer } from "../../src/protocol/extract.ts";
import type { Answer, Service } from "../support/service.ts";
import type { StandIns } from "./stand-ins.ts";

/** The service, with one browser that shows page after page. */
export class Bench {
  readonly service: Service;
  readonly standIns: StandIns;
  readonly #id: string;

  constructor(service: Service, standIns: StandIns, browserId: string) {
    this.service = service;
    this.standIns = standIns;
    this.#id = browserId;
  }

  observe(): Promise<{ frame_id: string }> {
    return this.service.call("GET", `/v1/browsers/${this.#id}/observe`);
  }

  async act<Result>(action: object): Promise<Result> {
    const { frame_id } = await this.service.call<{ frame_id: string }>(
      "GET",
      `/v1/browsers/${this.#id}/snapshot?max_chars=1000`,
    );
    return this.service.call("POST", `/v1/browsers/${this.#id}/action`, { frame_id, ...action });
  }

  extract(request: object): Promise<Answer<Partial<ExtractAnswer>>> {
    return this.service.request("POST", `/v1/sessions/${this.#id}/extract`, request);
  }
}

export const share = (part: number, whole: number): string =>
  `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;

export const squash = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "");

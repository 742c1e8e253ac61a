// One client: it opens a session, works in it while faults strike, and holds each answer against what the page saw.
import { setTimeout as sleep } from "node:timers/promises";
import type { Answer, Service } from "../support/service.ts";
import type { Login } from "./logins.ts";
import type { Site } from "./site.ts";

/** Chances for each click. */
const FAULTS = {
  reset: 0.015,
  "drop-socket": 0.015,
  "account reset": 0.005,
  crash: 0.003,
  "kill-browser": 0.002,
  spin: 0.001,
};
const FAULT_DELAY_MS = 150;
/** After these, an action may or may not have been done. */
const OPEN_OUTCOMES = [410, 502, 503, 504];

type Fault = keyof typeof FAULTS;
type Counts = Record<string, number>;

interface Body {
  id?: string;
  frame_id?: string;
  tree?: string;
  url?: string;
  close_reason?: string;
  error?: { code: string };
}

export class Tally {
  calls = 0;
  /** Calls that succeeded, and so should be billed. */
  answered = 0;
  sessions = 0;
  clicks = 0;
  slowestMs = 0;
  readonly verdicts: Counts = {};
  readonly faults: Counts = {};
  readonly wrongClicks: string[] = [];
}

function count(counts: Counts, name: string): void {
  counts[name] = (counts[name] ?? 0) + 1;
}

export interface Surroundings {
  service: Service;
  site: Site;
  tally: Tally;
  client: number;
  login: Login;
  random(): number;
  isOver(): boolean;
}

export class Agent {
  readonly #around: Surroundings;
  readonly #page: ReturnType<Site["page"]>;
  #id = "";
  #seen: Body | undefined;
  #isClosed = false;
  /** The click that has not been checked yet. */
  #meant: { row: string; status: number } | undefined;

  constructor(around: Surroundings) {
    this.#around = around;
    this.#page = around.site.page(around.client);
  }

  async #request(method: string, route: string, body?: object): Promise<Answer<Body>> {
    const { service, tally } = this.#around;
    const startedAt = Date.now();
    const answer = await service.request<Body>(method, route, body);
    tally.slowestMs = Math.max(tally.slowestMs, Date.now() - startedAt);
    if (answer.body.error) count(tally.verdicts, `${answer.status} ${answer.body.error.code}`);
    return answer;
  }

  async #call(method: string, route: string, body?: object): Promise<number> {
    const { tally } = this.#around;
    tally.calls++;
    const answer = await this.#request(method, `/v1/browsers/${this.#id}/${route}`, body);
    if (answer.status === 200) tally.answered++;
    this.#seen = answer.body.tree === undefined ? undefined : answer.body;
    this.#isClosed = answer.status === 410;
    return answer.status;
  }

  #act(type: string, params: object): Promise<number> {
    return this.#call("POST", "action", { type, frame_id: this.#seen?.frame_id, ...params });
  }

  /** The page reports a click before it does anything else, so this is exact once the page has been read again. */
  #checkClicks(): void {
    const { tally } = this.#around;
    const clicked = this.#page.clicked.splice(0);
    const { row = "", status = 0 } = this.#meant ?? {};
    const allowed = status === 200 ? [row] : OPEN_OUTCOMES.includes(status) ? [row, ""] : [""];
    if (!allowed.includes(clicked.join()))
      tally.wrongClicks.push(`meant [${row}], told ${status}, page saw [${clicked}]`);
    tally.clicks += clicked.length;
    this.#meant = undefined;
  }

  #drawFault(): Fault | undefined {
    let draw = this.#around.random();
    return (Object.keys(FAULTS) as Fault[]).find((fault) => {
      draw -= FAULTS[fault];
      return draw < 0;
    });
  }

  async #inject(fault: Fault): Promise<void> {
    const { service, random } = this.#around;
    const control = <Result>(name: string, body: object): Promise<Result> =>
      service.call("POST", `/__faults/${name}`, body);
    const session = { session: this.#id };
    await sleep(random() * FAULT_DELAY_MS);
    if (fault === "account reset") return control("reset", {});
    if (fault === "reset" || fault === "drop-socket") return control(fault, session);
    const { browserId } = await control<{ browserId: string }>("storage", session);
    await control(fault, { id: browserId, url: this.#page.url });
  }

  async #click(tree: string): Promise<unknown> {
    const { tally, random } = this.#around;
    const fault = this.#drawFault();
    if (fault) count(tally.faults, fault);
    if (fault === "spin") return this.#act("click", { ref: /ref=(e\d+)\] button "Freeze"/.exec(tree)?.[1] });
    const rows = [...tree.matchAll(/Order of (\w+).*?ref=(e\d+)\] button "Ship"/gs)];
    const [, row = "", ref] = rows[Math.floor(random() * rows.length)] ?? [];
    const [status] = await Promise.all([this.#act("click", { ref }), fault && this.#inject(fault)]);
    this.#meant = { row, status };
  }

  #step(): Promise<unknown> {
    if (!this.#seen) return this.#call("GET", "observe");
    this.#checkClicks();
    const { tree = "", url } = this.#seen;
    const draw = this.#around.random();
    if (url !== this.#page.url || draw < 0.02) return this.#act("navigate", { url: this.#page.url });
    if (draw < 0.03) return this.#call("GET", "preview");
    if (draw < 0.06) return this.#act("click", { ref: /ref=(e\d+)\] button "Switch user"/.exec(tree)?.[1] });
    if (draw < 0.1) return this.#act("find", { name: "Ship" });
    if (draw < 0.2) return this.#act("type", { ref: /ref=(e\d+)\] textbox/.exec(tree)?.[1], text: `Note ${draw}` });
    return draw < 0.4 ? this.#call("GET", "observe") : this.#click(tree);
  }

  async run(): Promise<void> {
    const { tally, login, isOver } = this.#around;
    login.sessionStarts();
    const options = { url: this.#page.url, profile: "shared", ttl_seconds: 3600 };
    const { body } = await this.#request("POST", "/v1/browsers", options);
    if (!body.id) return sleep(1000);
    this.#id = body.id;
    tally.sessions++;
    while (!this.#isClosed && !isOver()) await this.#step();
    const closed = await this.#request("DELETE", `/v1/browsers/${this.#id}`);
    login.sessionEnded(closed.body.close_reason === "closed");
    this.#checkClicks();
  }
}

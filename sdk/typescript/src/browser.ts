import { StaleFrameError } from "./errors.ts";
import { Actions, READ_ONLY_ACTIONS } from "./generated/actions.ts";
import type {
  ActionParams,
  ActionResults,
  BrowserChange,
  BrowserInfo,
  BrowserOptions,
  Observation,
  ObserveOptions,
  Preview,
  RecordedScript,
  RecordRequest,
  SessionEvent,
  SessionOptions,
  Snapshot,
} from "./generated/types.ts";
import { itemPath, type Transport } from "./transport.ts";

const PATH = "/v1/browsers";

function inSnakeCase(fields: object): object {
  const entries = Object.entries(fields).map(([name, value]) => [
    name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
    value?.constructor === Object ? inSnakeCase(value) : value,
  ]);
  return Object.fromEntries(entries);
}

/** The low-level face. It keeps the frame, so that actions need only refs. */
export class Browser extends Actions implements AsyncDisposable {
  readonly id: string;
  readonly #transport: Transport;
  readonly #path: string;
  #frameId: string | undefined;
  /** An observation made only for its frame. The service reports a dialog or an error once, so these are passed on. */
  #unseen: Observation | undefined;

  constructor(transport: Transport, id: string) {
    super();
    this.id = id;
    this.#transport = transport;
    this.#path = itemPath(PATH, id);
  }

  /** The frame that the next action will use. */
  get frameId(): string | undefined {
    return this.#frameId;
  }

  async observe(options: ObserveOptions = {}): Promise<Observation> {
    return this.#withUnseen(await this.#read("observe", this.#againstSeen(options)));
  }

  /** An observation with a screenshot. */
  async preview(options: ObserveOptions = {}): Promise<Preview> {
    return this.#withUnseen(await this.#read("preview", this.#againstSeen(options)));
  }

  /** The tree alone. */
  snapshot(options: Pick<ObserveOptions, "max_chars" | "scope"> = {}): Promise<Snapshot> {
    return this.#read("snapshot", options);
  }

  /** Any action by its wire name. On `stale_frame` it observes again and retries once. */
  act<Name extends keyof ActionParams>(name: Name, params?: ActionParams[Name]): Promise<ActionResults[Name]>;
  act<Name extends string>(name: Exclude<Name, keyof ActionParams>, params?: object): Promise<unknown>;
  async act(name: string, params: object = {}): Promise<unknown> {
    try {
      return await this.#attempt(name, params);
    } catch (error) {
      if (!(error instanceof StaleFrameError)) throw error;
      return this.#attempt(name, params);
    }
  }

  /** The bytes of one of the observation's `downloads`. */
  download(id: string): Promise<Uint8Array<ArrayBuffer>> {
    return this.#transport.bytes(itemPath(`${this.#path}/downloads`, id));
  }

  async events(query: { after?: number } = {}): Promise<SessionEvent[]> {
    return (await this.#transport.json<{ events: SessionEvent[] }>("GET", `${this.#path}/events`, { query })).events;
  }

  /** What it has done, as a body for `runs.create` or an automation. Each of `inputs` becomes a variable. */
  script(body: RecordRequest = {}): Promise<RecordedScript> {
    return this.#transport.json("POST", `${this.#path}/script`, { body });
  }

  info(): Promise<BrowserInfo> {
    return this.#transport.json("GET", this.#path);
  }

  /** Sets a new end for the session, or stages more files for `upload`. */
  update(body: BrowserChange): Promise<BrowserInfo> {
    return this.#transport.json("PATCH", this.#path, { body });
  }

  close(): Promise<BrowserInfo> {
    return this.#transport.json("DELETE", this.#path);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.close();
  }

  async #read<Answer extends { frame_id: string }>(view: string, query: ObserveOptions): Promise<Answer> {
    const answer = await this.#transport.json<Answer>("GET", `${this.#path}/${view}`, { query });
    this.#frameId = answer.frame_id;
    return answer;
  }

  async #attempt(type: string, params: object): Promise<unknown> {
    if (this.#frameId === undefined) this.#unseen = await this.observe();
    const body = { ...this.#againstSeen(params), type, frame_id: this.#frameId };
    try {
      const answer = await this.#transport.json<Observation>("POST", `${this.#path}/action`, { body });
      if (READ_ONLY_ACTIONS.includes(type.trim().toLowerCase())) return answer;
      this.#frameId = answer.frame_id;
      return this.#withUnseen(answer);
    } catch (error) {
      if (error instanceof StaleFrameError) this.#frameId = undefined;
      throw error;
    }
  }

  /** A diff against an observation that the caller never saw would hide changes, so they get the whole tree. */
  #againstSeen(options: ObserveOptions): ObserveOptions {
    return this.#unseen ? { ...options, diff: undefined } : options;
  }

  #withUnseen<Answer extends Observation>(answer: Answer): Answer {
    const { dialogs, errors } = this.#unseen ?? {};
    this.#unseen = undefined;
    if (dialogs?.length) answer.dialogs = [...dialogs, ...answer.dialogs];
    if (errors?.length) answer.errors = [...errors, ...answer.errors];
    return answer;
  }
}

export class Browsers {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  /** Takes the options in either face's spelling. */
  async create(options: BrowserOptions | SessionOptions = {}): Promise<Browser> {
    const body = inSnakeCase(options);
    return this.attach((await this.#transport.json<BrowserInfo>("POST", PATH, { body })).id);
  }

  /** A handle on a browser or session that exists already. It sends nothing. */
  attach(id: string): Browser {
    return new Browser(this.#transport, id);
  }

  async list(query: { status?: BrowserInfo["status"] } = {}): Promise<BrowserInfo[]> {
    return (await this.#transport.json<{ browsers: BrowserInfo[] }>("GET", PATH, { query })).browsers;
  }
}

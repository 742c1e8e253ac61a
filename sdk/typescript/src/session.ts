import { Browser } from "./browser.ts";
import type {
  ActAnswer,
  ActRequest,
  ExtractAnswer,
  ExtractRequest,
  ObserveAnswer,
  ObserveRequest,
  RecordedScript,
  RecordRequest,
  SessionChange,
  SessionInfo,
  SessionOptions,
} from "./generated/types.ts";
import { type DataOf, parseData, type Schema } from "./schema.ts";
import { itemPath, type Transport } from "./transport.ts";

const PATH = "/v1/sessions";

export interface Extraction<Data> extends ExtractAnswer {
  data: Data;
}

export type WithSchema<Request, Given> = Omit<Request, "schema"> & { schema?: Given };

export async function sendExtraction<Given extends Schema>(
  transport: Transport,
  path: string,
  body: { schema?: Given },
): Promise<Extraction<DataOf<Given>>> {
  const answer = await transport.json<ExtractAnswer>("POST", path, { body });
  const data = await parseData(body.schema, answer.data, answer.provenance?.requestId);
  return { ...answer, data: data as DataOf<Given> };
}

function toBody<Body extends { instruction?: string }>(request: Body | string): Body {
  return typeof request === "string" ? ({ instruction: request } as Body) : request;
}

/** The three verbs. Each takes its request, or just an instruction. */
export class Session implements AsyncDisposable {
  readonly id: string;
  /** The same session through the low-level face. */
  readonly browser: Browser;
  readonly #transport: Transport;
  readonly #path: string;

  constructor(transport: Transport, id: string) {
    this.id = id;
    this.browser = new Browser(transport, id);
    this.#transport = transport;
    this.#path = itemPath(PATH, id);
  }

  /** Lists what can be done on the page, as steps for `act`. */
  observe(request: ObserveRequest | string = {}): Promise<ObserveAnswer> {
    return this.#transport.json("POST", `${this.#path}/observe`, { body: toBody(request) });
  }

  /** A step that fails or is withheld does not throw: check `ok`. */
  act(request: ActRequest | string): Promise<ActAnswer> {
    return this.#transport.json("POST", `${this.#path}/act`, { body: toBody(request) });
  }

  /** With a Zod schema, `data` is parsed by it and has its type. */
  extract<Given extends Schema = Record<string, unknown>>(
    request: WithSchema<ExtractRequest, Given> | string,
  ): Promise<Extraction<DataOf<Given>>> {
    return sendExtraction(this.#transport, `${this.#path}/extract`, toBody(request));
  }

  /** What it has done, as a body for `runs.create` or an automation. Each of `inputs` becomes a variable. */
  script(body: RecordRequest = {}): Promise<RecordedScript> {
    return this.#transport.json("POST", `${this.#path}/script`, { body });
  }

  async info(): Promise<SessionInfo> {
    return (await this.#transport.json<{ session: SessionInfo }>("GET", this.#path)).session;
  }

  /** Sets a new end for the session, or stages more files for uploading. */
  async update(body: SessionChange): Promise<SessionInfo> {
    return (await this.#transport.json<{ session: SessionInfo }>("PATCH", this.#path, { body })).session;
  }

  async close(): Promise<SessionInfo> {
    return (await this.#transport.json<{ session: SessionInfo }>("DELETE", this.#path)).session;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.close();
  }
}

export class Sessions {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  async create(body: SessionOptions = {}): Promise<Session> {
    return this.attach((await this.#transport.json<{ session: SessionInfo }>("POST", PATH, { body })).session.id);
  }

  /** A handle on a session or browser that exists already. It sends nothing. */
  attach(id: string): Session {
    return new Session(this.#transport, id);
  }

  async list(query: { status?: SessionInfo["status"] } = {}): Promise<SessionInfo[]> {
    return (await this.#transport.json<{ sessions: SessionInfo[] }>("GET", PATH, { query })).sessions;
  }
}

import { Browsers } from "./browser.ts";
import type {
  Diagnostics,
  ExtractOnceRequest,
  ReadAnswer,
  ReadRequest,
  UsageQuery,
  UsageReport,
} from "./generated/types.ts";
import { Automations, Credentials, Extractors, Files, Grants, Keys, Plans, Profiles, Runs } from "./resources.ts";
import type { DataOf, Schema } from "./schema.ts";
import { type Extraction, Sessions, sendExtraction, type WithSchema } from "./session.ts";
import { type ClientOptions, type RequestOptions, Transport } from "./transport.ts";

export class Tiller {
  readonly sessions: Sessions;
  readonly browsers: Browsers;
  readonly credentials: Credentials;
  readonly profiles: Profiles;
  readonly files: Files;
  readonly extractors: Extractors;
  readonly runs: Runs;
  readonly automations: Automations;
  readonly plans: Plans;
  readonly keys: Keys;
  readonly grants: Grants;
  readonly #transport: Transport;

  constructor(options: ClientOptions = {}) {
    const transport = new Transport(options);
    this.#transport = transport;
    this.sessions = new Sessions(transport);
    this.browsers = new Browsers(transport);
    this.credentials = new Credentials(transport);
    this.profiles = new Profiles(transport);
    this.files = new Files(transport);
    this.extractors = new Extractors(transport);
    this.runs = new Runs(transport);
    this.automations = new Automations(transport);
    this.plans = new Plans(transport);
    this.keys = new Keys(transport);
    this.grants = new Grants(transport);
  }

  /** Reads a page, a PDF or a file, with no session. Takes the request, or just a URL. */
  read(request: ReadRequest | string): Promise<ReadAnswer> {
    return this.request("POST", "/v1/read", { body: typeof request === "string" ? { url: request } : request });
  }

  /** Like a session's `extract`, with no session. */
  extract<Given extends Schema = Record<string, unknown>>(
    request: WithSchema<ExtractOnceRequest, Given>,
  ): Promise<Extraction<DataOf<Given>>> {
    return sendExtraction(this.#transport, "/v1/extract", request);
  }

  usage(query?: UsageQuery): Promise<UsageReport> {
    return this.request("GET", "/v1/usage", { query });
  }

  /** How the service is set up. It needs the operator's key, as `restartSession` does. */
  diagnostics(): Promise<Diagnostics> {
    return this.request("GET", "/v1/diagnostics");
  }

  /** Resets a session's object as a deploy does. The session goes on, once it has reconnected to its browser. */
  async restartSession(id: string): Promise<void> {
    await this.request("POST", "/v1/diagnostics/restart", { body: { session_id: id } });
  }

  /** Any JSON route, such as the operator's, with the same retries and errors. */
  request<Answer = unknown>(method: string, path: string, options?: RequestOptions): Promise<Answer> {
    return this.#transport.json(method.toUpperCase(), path, options);
  }
}

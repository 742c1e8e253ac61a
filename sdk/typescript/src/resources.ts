// What an account keeps.
import { TransportError } from "./errors.ts";
import type {
  AutomationChange,
  AutomationCreated,
  AutomationInfo,
  AutomationList,
  AutomationRequest,
  CredentialChange,
  CredentialInfo,
  ExamplesRequest,
  ExtractorInfo,
  ExtractorList,
  ExtractorRequest,
  FileInfo,
  FileList,
  GrantInfo,
  IssuedKey,
  KeyInfo,
  ListingQuery,
  NewCredential,
  NewKey,
  PlanInfo,
  PlanList,
  ProfileInfo,
  RecordedScript,
  RecordRequest,
  ResumeRequest,
  RunAccepted,
  RunInfo,
  RunList,
  RunListQuery,
  RunRequest,
  StepTrace,
} from "./generated/types.ts";
import type { Schema } from "./schema.ts";
import { itemPath, type RequestOptions, type Transport } from "./transport.ts";

const isUnderWay = ({ status }: RunAccepted): boolean => status === "queued" || status === "running";

export interface CallOptions extends Pick<RequestOptions, "idempotencyKey"> {
  timeoutMs?: number;
  /** Files that this run may upload. */
  fileIds?: string[];
}

abstract class Collection {
  protected abstract readonly path: string;
  protected readonly transport: Transport;

  constructor(transport: Transport) {
    this.transport = transport;
  }

  async delete(id: string): Promise<void> {
    await this.transport.json("DELETE", itemPath(this.path, id));
  }
}

abstract class ReadableCollection<Item> extends Collection {
  get(id: string): Promise<Item> {
    return this.transport.json("GET", itemPath(this.path, id));
  }
}

export class Credentials extends ReadableCollection<CredentialInfo> {
  protected readonly path = "/v1/credentials";

  create(body: NewCredential): Promise<CredentialInfo> {
    return this.transport.json("POST", this.path, { body });
  }

  update(id: string, body: CredentialChange): Promise<CredentialInfo> {
    return this.transport.json("PATCH", itemPath(this.path, id), { body });
  }

  async list(): Promise<CredentialInfo[]> {
    return (await this.transport.json<{ credentials: CredentialInfo[] }>("GET", this.path)).credentials;
  }
}

/** A profile's id is its name. */
export class Profiles extends ReadableCollection<ProfileInfo> {
  protected readonly path = "/v1/profiles";

  async list(): Promise<ProfileInfo[]> {
    return (await this.transport.json<{ profiles: ProfileInfo[] }>("GET", this.path)).profiles;
  }
}

export class Files extends ReadableCollection<FileInfo> {
  protected readonly path = "/v1/files";

  upload(filename: string, content: Blob | Uint8Array | string, contentType?: string): Promise<FileInfo> {
    const type = contentType ?? (content instanceof Blob ? content.type : undefined);
    const body = new FormData();
    body.set("file", new Blob([content as Uint8Array<ArrayBuffer>], { type }), filename);
    return this.transport.json("POST", this.path, { body });
  }

  content(id: string): Promise<Uint8Array<ArrayBuffer>> {
    return this.transport.bytes(`${itemPath(this.path, id)}/content`);
  }

  list(query?: ListingQuery): Promise<FileList> {
    return this.transport.json("GET", this.path, { query });
  }
}

export class Extractors extends ReadableCollection<ExtractorInfo> {
  protected readonly path = "/v1/extractors";

  create(body: Omit<ExtractorRequest, "schema"> & { schema: Schema }): Promise<ExtractorInfo> {
    return this.transport.json("POST", this.path, { body });
  }

  addExamples(id: string, body: ExamplesRequest): Promise<ExtractorInfo> {
    return this.transport.json("POST", `${itemPath(this.path, id)}/examples`, { body });
  }

  list(query?: ListingQuery): Promise<ExtractorList> {
    return this.transport.json("GET", this.path, { query });
  }
}

export class Runs extends ReadableCollection<RunInfo> {
  protected readonly path = "/v1/runs";

  /** With an `idempotencyKey` of your own, a program that is started again gets the first run back. */
  create(body: RunRequest, options?: Pick<RequestOptions, "idempotencyKey">): Promise<RunAccepted> {
    return this.transport.json("POST", this.path, { ...options, body });
  }

  /** The run once it has ended or waits for a person: check `status`. */
  async wait(id: string, { timeoutMs = Number.POSITIVE_INFINITY }: { timeoutMs?: number } = {}): Promise<RunInfo> {
    const endsAt = Date.now() + timeoutMs;
    for (;;) {
      const query = { wait: Math.max(0, Math.min(this.transport.waitSeconds, (endsAt - Date.now()) / 1000)) };
      const run = await this.transport.json<RunInfo>("GET", itemPath(this.path, id), { query });
      if (!isUnderWay(run)) return run;
      if (Date.now() >= endsAt)
        throw new TransportError("client_timeout", `The run is still ${run.status} after ${timeoutMs} ms.`);
    }
  }

  /** What a run that succeeded did, as a body for `create` or an automation. */
  script(id: string, body: RecordRequest = {}): Promise<RecordedScript> {
    return this.transport.json("POST", `${itemPath(this.path, id)}/script`, { body });
  }

  async trace(id: string): Promise<StepTrace[]> {
    return (await this.transport.json<{ steps: StepTrace[] }>("GET", `${itemPath(this.path, id)}/trace`)).steps;
  }

  /** Answers a run that is waiting. Then `wait` for it again. */
  resume(id: string, body: ResumeRequest): Promise<RunAccepted> {
    return this.transport.json("POST", `${itemPath(this.path, id)}/resume`, { body });
  }

  cancel(id: string): Promise<RunInfo> {
    return this.transport.json("POST", `${itemPath(this.path, id)}/cancel`);
  }

  list(query?: RunListQuery): Promise<RunList> {
    return this.transport.json("GET", this.path, { query });
  }
}

export class Automations extends ReadableCollection<AutomationInfo> {
  protected readonly path = "/v1/automations";

  create(body: AutomationRequest): Promise<AutomationCreated> {
    return this.transport.json("POST", this.path, { body });
  }

  update(id: string, body: AutomationChange): Promise<AutomationInfo> {
    return this.transport.json("PATCH", itemPath(this.path, id), { body });
  }

  version(id: string, version: number): Promise<AutomationInfo> {
    return this.transport.json("GET", `${itemPath(this.path, id)}/versions/${version}`);
  }

  /** Starts it and gives its run once that has ended or waits for a person: check `status`. */
  async run<Inputs extends object = Record<string, unknown>, Outputs = RunInfo["outputs"]>(
    id: string,
    variables?: Inputs,
    { timeoutMs = Number.POSITIVE_INFINITY, fileIds, idempotencyKey }: CallOptions = {},
  ): Promise<Omit<RunInfo, "outputs"> & { outputs: Outputs }> {
    const endsAt = Date.now() + timeoutMs;
    const query = { wait: Math.min(this.transport.waitSeconds, timeoutMs / 1000) };
    const request = { body: { variables, file_ids: fileIds }, query, idempotencyKey };
    const first = await this.transport.json<RunInfo | RunAccepted>("POST", `${itemPath(this.path, id)}/runs`, request);
    const run =
      "steps" in first ? first : await new Runs(this.transport).wait(first.id, { timeoutMs: endsAt - Date.now() });
    return run as RunInfo & { outputs: Outputs };
  }

  list(query?: ListingQuery): Promise<AutomationList> {
    return this.transport.json("GET", this.path, { query });
  }
}

export class Plans extends ReadableCollection<PlanInfo> {
  protected readonly path = "/v1/plans";

  list(query?: ListingQuery): Promise<PlanList> {
    return this.transport.json("GET", this.path, { query });
  }
}

export class Keys extends Collection {
  protected readonly path = "/v1/keys";

  create(body: NewKey): Promise<IssuedKey> {
    return this.transport.json("POST", this.path, { body });
  }

  async list(): Promise<KeyInfo[]> {
    return (await this.transport.json<{ keys: KeyInfo[] }>("GET", this.path)).keys;
  }
}

/** The MCP clients that have signed in with OAuth. */
export class Grants extends Collection {
  protected readonly path = "/v1/grants";

  async list(): Promise<GrantInfo[]> {
    return (await this.transport.json<{ grants: GrantInfo[] }>("GET", this.path)).grants;
  }
}

// The ways to have Tiller do a job, through its public API alone.
import type { RunInfo } from "../../src/protocol/runs.ts";
import type { Answer, Service } from "../support/service.ts";
import { ByRef } from "./by-ref.ts";
import { CREDENTIAL_NAME, type Job, PASSWORD, type Values } from "./job.ts";
import type { Report } from "./judge.ts";

const DOWNLOAD_TIMEOUT_MS = 10_000;

interface RunBody {
  script: object[];
  [option: string]: unknown;
}

type Recording = Answer<{ run: RunBody; warnings: unknown[] }>;

function notStarted({ status, body }: Answer<unknown>): Report {
  const failure = { at: -1, reason: `${status} ${JSON.stringify(body)}` };
  return { failure, steps: [], files: [], inferenceCalls: 0, log: "" };
}

/** A customer of Tiller who has a login for one application. */
export class Customer {
  readonly #service: Service;
  readonly #origin: string;
  readonly #credentialId: string;
  readonly profile: string;

  private constructor(service: Service, origin: string, credentialId: string) {
    this.#service = service;
    this.#origin = origin;
    this.#credentialId = credentialId;
    this.profile = `signed in at port ${new URL(origin).port}`;
  }

  static async of(service: Service, origin: string): Promise<Customer> {
    const credential = { name: CREDENTIAL_NAME, value: PASSWORD, allowed_origins: [origin] };
    const { id } = await service.call<{ id: string }>("POST", "/v1/credentials", credential);
    return new Customer(service, origin, id);
  }

  /** Leaves the profile signed in. */
  async signIn(job: Job): Promise<void> {
    const { failure, log } = await this.stepByStep(job, job.values[0], { profile: this.profile });
    if (failure) throw new Error(`Could not sign in: ${failure.reason}\n${log}`);
  }

  /** In a session, by ref. `record` asks for the script of what was done. */
  async stepByStep(job: Job, given: Values, options?: object): Promise<Report & { record(): Promise<Recording> }> {
    const { variables, file_ids } = await this.#stage(given);
    const creation = { ...this.#optionsFor(job), file_ids, ...options };
    const { id } = await this.#service.call<{ id: string }>("POST", "/v1/browsers", creation);
    try {
      const browser = new ByRef(this.#service, id);
      const failure = await browser.do(job.steps, variables);
      let { downloads } = await browser.observe();
      const endsAt = Date.now() + DOWNLOAD_TIMEOUT_MS;
      while (downloads.some(({ state }) => state === "in_progress") && Date.now() < endsAt) {
        ({ downloads } = await browser.observe());
      }
      return {
        failure,
        steps: job.steps,
        files: await this.#textsOf(downloads.filter(({ state }) => state === "completed")),
        inferenceCalls: 0,
        log: browser.log.join("\n\n"),
        record: () => this.#service.request("POST", `/v1/browsers/${id}/script`, { inputs: variables }),
      };
    } finally {
      await this.#service.call("DELETE", `/v1/browsers/${id}`);
    }
  }

  /** As a run of the job's own steps, which assert nothing. */
  asScript(job: Job, given: Values): Promise<Report> {
    return this.#run({ ...this.#optionsFor(job), script: job.steps }, given);
  }

  /** As a run of the recorded script, unedited: only the values and the staged file differ. */
  async replay(recording: Recording | undefined, given: Values): Promise<Report> {
    if (recording?.status !== 200) return notStarted(recording ?? { status: 0, body: "The example failed." });
    const report = await this.#run(recording.body.run, given);
    return { ...report, log: `Warnings: ${JSON.stringify(recording.body.warnings)}\n${report.log}` };
  }

  async #run(body: RunBody, given: Values): Promise<Report> {
    const accepted = await this.#service.request<RunInfo>("POST", "/v1/runs?wait=60", {
      ...body,
      ...(await this.#stage(given)),
    });
    if (accepted.status >= 300) return notStarted(accepted);
    let run = accepted.body;
    while (run.status === "queued" || run.status === "running") {
      run = await this.#service.call<RunInfo>("GET", `/v1/runs/${run.id}?wait=60`);
    }
    const { status, error, steps, files, usage, last_observation, output: _, ...rest } = run;
    const at = Number(/\d+/.exec(steps.at(-1)?.item ?? "")?.[0] ?? -1);
    return {
      failure: status === "succeeded" ? undefined : { at, reason: `${error?.code}: ${error?.message}` },
      steps: body.script,
      files: await this.#textsOf(files),
      inferenceCalls: usage.inference_calls,
      log: `${JSON.stringify({ body, given, status, error, steps, ...rest }, null, 1)}\n${last_observation?.tree ?? ""}`,
    };
  }

  #optionsFor({ start, signedOut, risks }: Job): object {
    const identity = signedOut ? { credential_ids: [this.#credentialId] } : { profile: this.profile };
    return { url: this.#origin + start, allow_risks: risks, ...identity };
  }

  #fetch(route: string, init?: RequestInit): Promise<Response> {
    return fetch(this.#service.url + route, { ...init, headers: { authorization: `Bearer ${this.#service.key}` } });
  }

  async #stage(values: Values): Promise<{ variables: Values; file_ids?: string[] }> {
    if (!values.file) return { variables: values };
    const body = new FormData();
    body.set("file", new Blob([`The text of ${values.file}\n`]), values.file);
    const { id } = (await (await this.#fetch("/v1/files", { method: "POST", body })).json()) as { id: string };
    return { variables: { ...values, file: id }, file_ids: [id] };
  }

  #textsOf(files: { id: string }[]): Promise<string[]> {
    return Promise.all(files.map(async ({ id }) => (await this.#fetch(`/v1/files/${id}/content`)).text()));
  }
}

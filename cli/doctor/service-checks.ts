// What the service's bindings and settings must be able to do.
import { randomBytes } from "node:crypto";
import { TillerError } from "../../sdk/typescript/src/index.ts";
import { DOCTOR_ANSWER } from "../../src/protocol/doctor-page.ts";
import { type Check, type Examination, expectThat, Skipped } from "./examination.ts";

const RUN_SECONDS = 90;

function requirePage({ browser }: Examination): void {
  if (!browser) throw new Skipped("needs a browser that shows the doctor's page");
}

export const service: Check = {
  name: "service",
  mend:
    "Check the address, and that TILLER_API_KEY is a key of this service. `npm run deploy` sets missing secrets; " +
    "a new workers.dev address can take some minutes to answer.",
  async run(examination) {
    const { client } = examination;
    await client.request("GET", "/v1/account");
    await examination.timed(() => client.request("GET", "/healthz"));
    examination.setup = await client
      .diagnostics()
      .catch((error: unknown) =>
        error instanceof TillerError && error.code === "forbidden" ? undefined : Promise.reject(error),
      );
    return `${examination.url} takes the key`;
  },
};

export const r2: Check = {
  name: "r2",
  mend: "Enable R2 in Cloudflare's dashboard, then run `npm run deploy`, which creates the bucket.",
  async run(examination) {
    const bytes = randomBytes(1024);
    const id = await examination.stage(bytes);
    expectThat(
      bytes.equals(await examination.timed(() => examination.client.files.content(id))),
      "other bytes came back",
    );
    return "a file was stored and read back";
  },
};

export const redis: Check = {
  name: "redis",
  mend:
    "Check UPSTASH_REDIS_REST_URL and UPSTASH_REDIS_REST_TOKEN, which must allow writes. For a distant database " +
    "raise TILLER_REDIS_TIMEOUT_MS. Tiller works without Redis.",
  async run(examination) {
    const probe = examination.requireOperator().redis;
    if (!probe) throw new Skipped("not set up; the account's object stands in");
    examination.measuredMs = probe.round_trip_ms;
    expectThat(probe.ok, "a value could not be written and read back");
    return "a value was written and read back, timed from the Worker";
  },
};

export const run: Check = {
  name: "run",
  mend: "Keep the [[workflows]] binding, and look at the failed instance under Workflows in Cloudflare's dashboard.",
  async run(examination) {
    requirePage(examination);
    const { runs } = examination.client;
    const script = [{ action: { type: "click" }, target: { name: "Count" } }, { expect: { text: "Counted 1" } }];
    const { status, error } = await examination.timed(async () => {
      const { id } = await runs.create({ url: examination.pageUrl, script });
      examination.removeLater(id, async () => {
        if (!(await runs.get(id)).finished_at) await runs.cancel(id);
        await runs.delete(id);
      });
      return runs.wait(id, { timeoutMs: RUN_SECONDS * 1000 });
    });
    expectThat(status === "succeeded", error ? `${error.code}: ${error.message}` : `the run is ${status}`);
    return "a script ran in a browser of its own";
  },
};

export function modelCheck(tier: "performance" | "sovereign", prefix: string): Check {
  return {
    name: `model ${tier}`,
    mend: `Check ${prefix}_BASE_URL, ${prefix}_NAME and ${prefix}_API_KEY. Workers AI retires models: name a current one.`,
    async run(examination) {
      const { model, fault } = examination.setup?.[tier] ?? {};
      expectThat(!fault, `${fault}`);
      if (model === null) throw new Skipped(`not set up; ${prefix}_BASE_URL names one`);
      requirePage(examination);
      const schema = { type: "object", properties: { word: { type: "string" } }, required: ["word"] };
      const request = { url: examination.pageUrl, instruction: "The word of the day", schema, tier };
      const { data } = await examination
        .timed(() => examination.client.extract(request))
        .catch((error: unknown) => {
          // Only the operator can tell a tier without a model from a faulty one.
          const mayHaveNone = !model && error instanceof TillerError && error.code === "inference_unavailable";
          const mayNotAsk = error instanceof TillerError && error.details.scope === "inference";
          throw mayHaveNone || mayNotAsk ? new Skipped(error.message) : error;
        });
      const answer = JSON.stringify(data);
      expectThat(answer.toLowerCase().includes(DOCTOR_ANSWER), `the model misread the page: ${answer.slice(0, 100)}`);
      return `${model ?? "the model"} read a word from a page, timed with its browser's launch`;
    },
  };
}

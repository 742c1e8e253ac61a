import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { deploy } from "../../scripts/lib/deploy.mjs";
import { answerAsWrangler, failed, newCloudflare } from "../support/wrangler.ts";

const CONFIG = { name: "tiller", vars: {}, r2_buckets: [{ binding: "FILES", bucket_name: "tiller-files" }] };
const DEPLOYED = { buckets: ["tiller-files"], secrets: { TILLER_VAULT_KEY: "theirs" } };
let folder;
let said;

beforeEach(() => {
  [folder, said] = [fs.mkdtempSync(path.join(os.tmpdir(), "tiller-deploy-test-")), []];
  for (const name of ["CLOUDFLARE_ACCOUNT_ID", "CLOUDFLARE_API_TOKEN"]) vi.stubEnv(name, undefined);
});
afterEach(() => {
  fs.rmSync(folder, { recursive: true });
  vi.unstubAllEnvs();
});

const deployTo = (cloudflare, changes) =>
  deploy({
    args: [],
    chosen: {},
    config: CONFIG,
    wrangler: (args, options) => answerAsWrangler(cloudflare, args, options),
    keysDir: folder,
    outputFile: path.join(folder, `${cloudflare.calls.length}.ndjson`),
    canAsk: false,
    say: (message) => said.push(message),
    ...changes,
  });
const changesIn = ({ calls }) => calls.filter((call) => /^(login|deploy|r2 bucket create|secret put)/.test(call));
const keysFile = () => path.join(folder, "acc1-tiller.env");

test("a new account gets its bucket and secrets once, and a second deploy only deploys", () => {
  const cloudflare = newCloudflare({ isSignedIn: false });
  const first = deployTo(cloudflare, { canAsk: true });
  const { TILLER_API_KEY: apiKey, TILLER_VAULT_KEY: vaultKey } = cloudflare.secrets;
  expect(first).toEqual({ urls: ["https://tiller.ada.workers.test"], apiKey });
  expect(`${apiKey} ${vaultKey}`).toMatch(/^bb_[\da-f]{48} [\da-f]{64}$/);
  expect(fs.readFileSync(keysFile(), "utf8")).toContain(`TILLER_VAULT_KEY=${vaultKey}\n`);
  expect(fs.statSync(keysFile()).mode & 0o777).toBe(0o600);
  expect([...said, ...cloudflare.calls].join()).not.toMatch(/[\da-f]{48}/);

  expect(deployTo(cloudflare)).toEqual(first);
  expect(changesIn(cloudflare)).toEqual([
    "login",
    "r2 bucket create tiller-files",
    "deploy",
    "secret put TILLER_VAULT_KEY",
    "secret put TILLER_API_KEY",
    "deploy",
  ]);
});

test("a vault key that exists stays, even if the local copy has another", () => {
  const cloudflare = newCloudflare(structuredClone(DEPLOYED));
  fs.writeFileSync(keysFile(), "TILLER_VAULT_KEY=older");
  const { apiKey } = deployTo(cloudflare);
  expect(cloudflare.secrets).toEqual({ TILLER_VAULT_KEY: "theirs", TILLER_API_KEY: apiKey });
  expect(deployTo(cloudflare).apiKey).toBe(apiKey);
});

test.each([
  { config: { ...CONFIG, vars: { TILLER_VAULT_KEY: "theirs" } } },
  { args: ["--var", "TILLER_VAULT_KEY:theirs"] },
])("a vault key that is a plain variable stays too", (plan) => {
  const cloudflare = newCloudflare();
  deployTo(cloudflare, plan);
  expect(Object.keys(cloudflare.secrets)).toEqual(["TILLER_API_KEY"]);
});

test.each([
  failed("Authentication error [code: 10000]"),
  failed('Worker "tiller" not found.'),
  { ok: false, stdout: "[]", stderr: "" },
  ...["", "Secret Name: TILLER_VAULT_KEY", "{}", '[\n"TILLER_VAULT_KEY"\n]'].map((stdout) => ({
    ok: true,
    stdout,
    stderr: "",
  })),
])("no secret is set when the list of them is %j", (answer) => {
  const cloudflare = newCloudflare({ ...DEPLOYED, answers: { "secret list": answer } });
  expect(() => deployTo(cloudflare)).toThrow(/could not be listed, so none was set/);
  expect(changesIn(cloudflare)).toEqual(["deploy"]);
});

test("a secret that could not be set is the same one on the next try", () => {
  const cloudflare = newCloudflare({ answers: { "secret put": failed("fetch failed") } });
  expect(() => deployTo(cloudflare)).toThrow(/TILLER_VAULT_KEY could not be set/);
  const kept = fs.readFileSync(keysFile(), "utf8").trim();
  cloudflare.answers = {};
  deployTo(cloudflare);
  expect(kept).toBe(`TILLER_VAULT_KEY=${cloudflare.secrets.TILLER_VAULT_KEY}`);
});

const TWO_ACCOUNTS = { accounts: ["acc1", "acc2"].map((id) => ({ id, name: `Name of ${id}` })) };

test.each([
  [{ isSignedIn: false }, /npx wrangler login/, []],
  [TWO_ACCOUNTS, /CLOUDFLARE_ACCOUNT_ID.*acc2 {2}Name of acc2/s, []],
  [{ hasR2: false }, /R2 is not enabled/, []],
  [{ buckets: ["tiller-files"], answers: { deploy: failed("") } }, /the deploy failed/, ["deploy"]],
  [{ buckets: ["tiller-files"], targets: undefined }, /did not deploy/, ["deploy"]],
])("with %j it stops and says why", (account, message, changes) => {
  const cloudflare = newCloudflare(account);
  expect(() => deployTo(cloudflare)).toThrow(message);
  expect(changesIn(cloudflare)).toEqual(changes);
});

test("the chosen account, environment and name reach every command, and a custom domain is an address", () => {
  vi.stubEnv("CLOUDFLARE_ACCOUNT_ID", "acc2");
  const cloudflare = newCloudflare({ ...TWO_ACCOUNTS, targets: ["tiller.test (custom domain)", "shop.test/tiller/*"] });
  const { urls } = deployTo(cloudflare, { args: ["-e", "next", "--name", "b"], chosen: { env: "next", name: "b" } });
  expect(urls).toEqual(["https://tiller.test"]);
  expect(cloudflare.calls.slice(-4)).toEqual([
    "deploy -e next --name b",
    "secret list --format json --name=b --env=next",
    "secret put TILLER_VAULT_KEY --name=b --env=next",
    "secret put TILLER_API_KEY --name=b --env=next",
  ]);
  expect(fs.readdirSync(folder)).toContain("acc2-b.env");
});

// The decisions of a guided deploy. It creates what is missing, and replaces nothing.
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { parseEnv } from "node:util";

/**
 * @typedef {{ ok: boolean, stdout: string, stderr: string }} Answer
 * @typedef {(args: string[], options?: { input?: string, isShown?: boolean, env?: Record<string, string> }) => Answer} Wrangler
 * @typedef {object} Plan
 * @property {string[]} args For `wrangler deploy`.
 * @property {{ env?: string, config?: string, name?: string }} chosen Those of them that say which Worker is meant.
 * @property {Pick<import("wrangler").Unstable_Config, "name" | "account_id" | "vars" | "r2_buckets">} config
 * @property {Wrangler} wrangler
 * @property {string} keysDir Where the secrets that it makes are kept.
 * @property {string} outputFile For Wrangler's record of the deploy.
 * @property {boolean} canAsk Whether a person is there to sign in.
 * @property {(message: string) => void} say
 */

const SECRETS = {
  TILLER_VAULT_KEY: () => randomBytes(32).toString("hex"),
  TILLER_API_KEY: () => `bb_${randomBytes(24).toString("hex")}`,
};

/** Cloudflare's error codes. */
const [NO_SUCH_BUCKET, R2_NOT_ENABLED] = [/\b10006\b/, /\b10042\b/];

/** A reason to stop that the person can act on. */
export class Refusal extends Error {}

/** @param {Record<string, string | undefined>} values */
const flags = (values) =>
  Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : [`--${name}=${value}`]));

/** @param {Answer} answer */
const saidBy = ({ stdout, stderr }) => `${stdout}${stderr}`.trim();

/**
 * Wrangler may print a notice before its JSON.
 * @param {Answer} answer
 */
function jsonIn({ ok, stdout }) {
  try {
    return ok ? JSON.parse(stdout.slice(stdout.search(/^(\[\]?|\{)$|^\[?\{"/m))) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {Plan} plan
 * @returns {string} the account's id
 */
function signIn({ wrangler, config, canAsk }) {
  const ask = () => wrangler(["whoami", "--json"]);
  let answer = ask();
  if (canAsk && /"loggedIn":\s*false/.test(saidBy(answer)) && wrangler(["login"], { isShown: true }).ok) answer = ask();
  /** @type {{ id: string, name: string }[] | undefined} */
  const accounts = jsonIn(answer)?.accounts;
  const named = config.account_id ?? process.env.CLOUDFLARE_ACCOUNT_ID?.trim();
  // A narrow API token may deploy and yet not be allowed to list accounts.
  if (named && (accounts || process.env.CLOUDFLARE_API_TOKEN)) return named;
  if (!accounts?.[0])
    throw new Refusal(
      `no Cloudflare account is signed in. Run: npx wrangler login, or set CLOUDFLARE_API_TOKEN.\n${saidBy(answer)}`,
    );
  if (accounts.length === 1) return accounts[0].id;
  const list = accounts.map(({ id, name }) => `  ${id}  ${name}`).join("\n");
  throw new Refusal(`you have several accounts. Set CLOUDFLARE_ACCOUNT_ID to one of:\n${list}`);
}

/** @param {Plan} plan */
function createBuckets({ wrangler, config, chosen, say }) {
  for (const { bucket_name: name, jurisdiction } of config.r2_buckets) {
    if (!name) continue;
    const bucket = [name, ...flags({ jurisdiction, config: chosen.config, env: chosen.env })];
    let answer = wrangler(["r2", "bucket", "info", ...bucket, "--json"]);
    if (!answer.ok && NO_SUCH_BUCKET.test(saidBy(answer))) {
      say(`creating the R2 bucket ${name}`);
      answer = wrangler(["r2", "bucket", "create", ...bucket]);
      if (!answer.ok) throw new Refusal(`the bucket ${name} could not be created.\n${saidBy(answer)}`);
    }
    if (answer.ok) continue;
    if (R2_NOT_ENABLED.test(saidBy(answer)))
      throw new Refusal("R2 is not enabled. Turn it on in Cloudflare's dashboard, under R2, and run this again.");
    say(`could not see whether the bucket ${name} exists. The deploy will fail if it does not.`);
  }
}

/**
 * @param {Plan} plan
 * @returns {string[]} the service's addresses
 */
function upload({ wrangler, args, outputFile }) {
  if (!wrangler(["deploy", ...args], { isShown: true, env: { WRANGLER_OUTPUT_FILE_PATH: outputFile } }).ok)
    throw new Refusal("the deploy failed, as Wrangler says above. No secret was changed.");
  const lines = fs.existsSync(outputFile) ? fs.readFileSync(outputFile, "utf8").split("\n").filter(Boolean) : [];
  const record = lines.map((line) => JSON.parse(line)).findLast(({ type }) => type === "deploy");
  // Wrangler also ends well when one of its questions is answered with no.
  if (!record?.targets) throw new Refusal("Wrangler did not deploy. No secret was changed.");
  return /** @type {string[]} */ (record.targets).flatMap((target) => {
    const domain = /^(\S+) \(custom domain/.exec(target)?.[1];
    return domain ? `https://${domain}` : /^https?:\/\/\S+$/.test(target) ? target : [];
  });
}

/**
 * @param {Plan} plan
 * @param {string} file
 * @returns {string | undefined} the operator's key, if it was made here
 */
function setMissingSecrets({ wrangler, config, chosen, args, say }, file) {
  const worker = flags({ name: chosen.name, config: chosen.config, env: chosen.env });
  const answer = wrangler(["secret", "list", "--format", "json", ...worker]);
  const listed = jsonIn(answer);
  // To take a failure for an empty list would replace the vault key, and lose all that it encrypts.
  if (!Array.isArray(listed) || !listed.every((secret) => typeof secret?.name === "string"))
    throw new Refusal(`the Worker's secrets could not be listed, so none was set. Run this again.\n${saidBy(answer)}`);
  const kept = fs.existsSync(file) ? parseEnv(fs.readFileSync(file, "utf8").trim()) : {};
  for (const [name, make] of Object.entries(SECRETS)) {
    const isVariable = name in config.vars || args.some((word) => word.replace("--var=", "").startsWith(`${name}:`));
    if (isVariable || listed.some((secret) => secret.name === name)) continue;
    // Cloudflare never shows a secret again, so it is on disk before it is sent.
    if (!kept[name]) {
      kept[name] = make();
      fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
      fs.appendFileSync(file, `\n${name}=${kept[name]}\n`, { mode: 0o600 });
    }
    const put = wrangler(["secret", "put", name, ...worker], { input: kept[name] });
    if (!put.ok) throw new Refusal(`${name} could not be set. Run this again.\n${saidBy(put)}`);
    say(`set ${name}. Its only readable copy is in ${file}: back that up.`);
  }
  return kept.TILLER_API_KEY;
}

/**
 * The secrets come last: once the Worker exists, its list of them is beyond doubt. Until then it refuses every call.
 * @param {Plan} plan
 */
export function deploy(plan) {
  const account = signIn(plan);
  /** @type {Wrangler} */
  const wrangler = (args, options) =>
    plan.wrangler(args, { ...options, env: { ...options?.env, CLOUDFLARE_ACCOUNT_ID: account } });
  const inAccount = { ...plan, wrangler };
  createBuckets(inAccount);
  const urls = upload(inAccount);
  const file = path.join(plan.keysDir, `${account}-${plan.chosen.name ?? plan.config.name}.env`);
  return { urls, apiKey: setMissingSecrets(inAccount, file) };
}

// A stand-in for Wrangler that keeps an account in memory. Its answers are shaped after Wrangler's source.
import fs from "node:fs";

export const newCloudflare = (changes) => ({
  isSignedIn: true,
  accounts: [{ id: "acc1", name: "Ada's account" }],
  hasR2: true,
  buckets: [],
  /** Undefined until the Worker has been deployed. */
  secrets: undefined,
  targets: ["https://tiller.ada.workers.test", "workflow: tiller-runs"],
  /** Answers to give in place of doing a command, by its first words. */
  answers: {},
  calls: [],
  ...changes,
});

const done = (value = "") => ({ ok: true, stdout: value && JSON.stringify(value, null, 2), stderr: "" });
export const failed = (stderr) => ({ ok: false, stdout: "", stderr });

export function answerAsWrangler(cloudflare, args, { input, env = {} } = {}) {
  const line = args.join(" ");
  cloudflare.calls.push(line);
  const scripted = Object.keys(cloudflare.answers).find((start) => line.startsWith(start));
  if (scripted) return cloudflare.answers[scripted];
  if (line === "login") cloudflare.isSignedIn = true;
  if (!cloudflare.isSignedIn) return { ok: false, stdout: '{"loggedIn": false}', stderr: "" };
  if (/^(login|whoami)/.test(line)) return done({ loggedIn: true, accounts: cloudflare.accounts });
  if (!cloudflare.accounts.some(({ id }) => id === env.CLOUDFLARE_ACCOUNT_ID)) return failed("No account was chosen");
  if (args[0] === "r2") {
    if (!cloudflare.hasR2) return failed("Please enable R2 through the Cloudflare Dashboard. [code: 10042]");
    if (args[2] === "create") cloudflare.buckets.push(args[3]);
    return cloudflare.buckets.includes(args[3]) ? done() : failed("The specified bucket does not exist. [code: 10006]");
  }
  if (args[0] === "deploy") {
    if (cloudflare.buckets.length === 0) return failed("R2 bucket not found. [code: 10085]");
    cloudflare.secrets ??= {};
    const records = [{ type: "wrangler-session" }, { type: "deploy", targets: cloudflare.targets }];
    fs.writeFileSync(env.WRANGLER_OUTPUT_FILE_PATH, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
    return done();
  }
  if (!cloudflare.secrets) return failed('Worker "tiller" not found.');
  if (args[1] === "put") cloudflare.secrets[args[2]] = input;
  return done(Object.keys(cloudflare.secrets).map((name) => ({ name, type: "secret_text" })));
}

/** Writes it as a program named `wrangler`, and gives a function that reads the account back. */
export function writeWranglerProgram(folder, cloudflare) {
  const file = `${folder}/cloudflare.json`;
  fs.writeFileSync(file, JSON.stringify(cloudflare));
  const program = `#!${process.execPath}
    const fs = require("node:fs");
    const cloudflare = JSON.parse(fs.readFileSync(${JSON.stringify(file)}));
    const args = process.argv.slice(2);
    const options = { env: process.env, input: args[1] === "put" ? fs.readFileSync(0, "utf8") : undefined };
    const { ok, stdout, stderr } = require(${JSON.stringify(import.meta.filename)}).answerAsWrangler(cloudflare, args, options);
    fs.writeFileSync(${JSON.stringify(file)}, JSON.stringify(cloudflare));
    process.stdout.write(stdout);
    process.stderr.write(stderr);
    process.exitCode = ok ? 0 : 1;`;
  fs.writeFileSync(`${folder}/wrangler`, program, { mode: 0o755 });
  return () => JSON.parse(fs.readFileSync(file, "utf8"));
}

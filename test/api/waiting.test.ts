import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, expect, test } from "vitest";
import { verdict } from "../support/accounts.ts";
import { ok } from "../support/client.ts";
import { openConsole } from "../support/console.ts";
import { findPlantedSecret, PLANTED_SECRET } from "../support/planted-secret.ts";
import { click, until } from "../support/runs.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack({ faults: true });
let phone;

beforeAll(async () => {
  phone = await openConsole(stack.service.url, { viewport: { width: 360, height: 640 } });
});
afterAll(() => phone?.close());

const postsTo = (url) => stack.site.requests.filter(({ method, url: { href } }) => method === "POST" && href === url);
const settled = async ({ id }) => ok(await stack.service.get(`/v1/runs/${id}?wait=60`));
const resume = ({ id }, answer) => stack.service.post(`/v1/runs/${id}/resume`, answer);
const pathOf = ({ waiting }) => new URL(waiting.resume_url).pathname;
const stranger = () => stack.service.as(undefined);
const enter = (name, text, submit) => ({ action: { type: "type", text, submit }, target: { name } });

async function start(html, body) {
  const { id, last } = await stack.show(html);
  return { ...ok(await stack.service.post("/v1/runs?wait=60", { session_id: id, ...body })), url: last.url };
}

test("a sign-in with an emailed code: asked by callback, answered on a phone, typed, and never shown", async () => {
  const callback_url = stack.site.page("");
  const site = ({ body }) =>
    body
      ? `<h1>Welcome</h1><p>You sent ${new URLSearchParams(body).get("code")}`
      : "<form method=post><input name=code aria-label=Code></form>";
  const run = await start(site, {
    callback_url,
    variables: { user: "<b>ada</b>" },
    script: [
      { ask: { prompt: "The code mailed to {{user}}", secret: true }, as: "code" },
      enter("Code", "{{outputs.code}}", true),
      { expect: { text: "Welcome" } },
      { action: { type: "text" } },
    ],
  });
  expect(run).toMatchObject({ status: "waiting", waiting: { reason: "ask", prompt: "The code mailed to <b>ada</b>" } });
  const told = await until(() => postsTo(callback_url)[0]);
  expect(new Webhook(run.callback_secret).verify(told.body, told.headers)).toMatchObject({
    type: "run.waiting",
    waiting: run.waiting,
  });
  const reader = stack.service.as(ok(await stack.service.post("/v1/keys", { name: "Reader", scopes: ["read"] })).key);
  for (const path of [`/v1/runs/${run.id}`, "/v1/runs"])
    expect((await reader.get(path)).text).not.toContain("/resume/");
  expect(verdict(await resume(run, { approve: true }))).toBe("400 invalid_request");
  expect(verdict(await stranger().post(`${pathOf(run)}0`, { value: "guess" }))).toBe("404 not_found");

  await phone.page.goto(run.waiting.resume_url);
  expect(await phone.page.locator("main").innerText()).toContain(stack.site.origin);
  expect(await phone.page.evaluate("document.documentElement.scrollWidth")).toBe(360);
  await phone.fill({ [run.waiting.prompt]: ` ${PLANTED_SECRET} ` });
  await phone.click("Send");
  await phone.page.getByText("Thank you").waitFor();

  const ended = await settled(run);
  expect(ended).toMatchObject({ status: "succeeded", outputs: { code: "{{secret:answer:code}}" } });
  expect(new URLSearchParams(postsTo(run.url)[0].body).get("code")).toBe(PLANTED_SECRET);
  expect((await stranger().get(pathOf(run))).status).toBe(404);
  const last = await until(() => postsTo(callback_url)[1]);
  findPlantedSecret(last.body, "the callback");
  expect(last.headers["webhook-id"]).not.toBe(told.headers["webhook-id"]);
  await stack.browser.goto(run.url);
  const typing = { ref: stack.browser.ref("Code"), text: "{{secret:answer:code}}" };
  expect(verdict(await stack.browser.attempt("type", typing))).toBe("403 secret_not_allowed");
  expect(phone.complaints).toEqual([]);
});

const BILL = (more = "") =>
  `<form method=post><input name=amount aria-label=Amount id=amount><button>Pay now</button></form>${more}`;
const PAY = { on_withheld: "ask", script: [enter("Amount", "40.00"), click("Pay now")] };

test("a payment waits for approval through a restart, and two answers at once make it once", async () => {
  const run = await start(BILL(), PAY);
  expect(run.waiting).toMatchObject({
    reason: "withheld",
    control: { name: "Pay now" },
    values: [{ label: "Amount", value: "40.00" }],
  });
  await stack.service.fault("reset", { binding: "WORKSPACES" });
  await stack.service.fault("reset", { session: stack.browser.id });
  expect((await stranger().get(pathOf(run))).text).toMatch(/Pay now[\s\S]*40\.00[\s\S]*data:image\/jpeg;base64,\/9j\//);
  expect(postsTo(run.url)).toEqual([]);

  const answers = await Promise.all([stranger().post(pathOf(run), { approve: true }), resume(run, { approve: true })]);
  expect(answers.filter(({ status }) => status === 200).length).toBe(1);
  expect(await settled(run)).toMatchObject({ status: "succeeded", error: null });
  expect(postsTo(run.url).map(({ body }) => body)).toEqual(["amount=40.00"]);
});

test("an approval lapses if the form changed meanwhile, and a refusal ends the run", async () => {
  const turn = Promise.withResolvers();
  const tamper = `<script>fetch("${stack.site.page(() => turn.promise)}").then(() => { amount.value = 900 })</script>`;
  const changed = await start(BILL(tamper), PAY);
  turn.resolve("");
  await until(async () => (await stack.browser.observe()).tree.includes("900"));
  ok(await resume(changed, { approve: true }));
  expect((await settled(changed)).error).toMatchObject({
    code: "withheld",
    message: expect.stringContaining("lapsed"),
  });

  const declined = await start(BILL(), PAY);
  ok(await resume(declined, { approve: false }));
  expect((await settled(declined)).error.code).toBe("withheld");
  expect([...postsTo(changed.url), ...postsTo(declined.url)]).toEqual([]);
});

test("an act goes on after its approved step, and repeats none before it", async () => {
  const button = (name) => `<button onclick="log.append('${name};')">${name}</button>`;
  const names = ["Add", "Delete draft", "Finish"];
  const steps = names.map((name) => ({ encodedId: null, action: "click", role: "button", name, description: name }));
  const run = await start(`${names.map(button).join("")}<p id=log role=log>`, {
    on_withheld: "ask",
    script: [{ act: { steps } }],
  });
  ok(await resume(run, { approve: true }));
  expect((await settled(run)).error).toBeNull();
  expect((await stack.browser.observe()).tree).toContain('"Add;Delete draft;Finish;"');
});

test("at a challenge a person takes over the page, and hands it back", async () => {
  const run = await start(
    `<div class=g-recaptcha data-sitekey=k style="position:fixed;inset:0" onclick="event.isTrusted && this.remove()">Check</div>
      <button onclick="document.title = 'Through'">Enter</button>`,
    { on_challenge: "ask", script: [click("Enter")] },
  );
  expect(run.waiting).toMatchObject({ reason: "challenge", challenge: { sitekey: "k" } });
  const away = { action: { type: "navigate", url: stack.site.origin } };
  expect(verdict(await stranger().post(`${pathOf(run)}/screen`, away))).toBe("400 invalid_request");
  await phone.page.goto(run.waiting.resume_url);
  await phone.page.locator("#screen").click();
  await until(async () => (await stack.browser.observe()).challenge === null);
  await phone.click("Hand back");
  await phone.page.getByText("Thank you").waitFor();
  expect((await settled(run)).error).toBeNull();
  expect((await stack.browser.observe()).title).toBe("Through");
  expect(phone.complaints).toEqual([]);
});

test("a wait has its own limit, stops the run's clock, and can be cancelled", async () => {
  const script = [{ ask: { prompt: "Which?" }, as: "which" }];
  const unanswered = await start("<p>Idle", { script, wait_timeout_seconds: 1 });
  const timedOut = await until(async () => (await settled(unanswered)).error);
  expect(timedOut).toMatchObject({ code: "timeout", message: expect.stringContaining("Nobody answered") });
  expect(verdict(await resume(unanswered, { value: "Late" }))).toBe("409 conflict");

  const patient = await start("<p>Idle", { script, timeout_seconds: 60 });
  expect(Date.parse(patient.waiting.expires_at) - Date.now()).toBeGreaterThan(800_000);
  expect(verdict(await stack.browser.attempt("reload"))).toBe("409 conflict");
  expect(ok(await stack.service.post(`/v1/runs/${patient.id}/cancel`))).toMatchObject({ status: "cancelled" });
  expect((await stranger().get(pathOf(patient))).status).toBe(404);

  const leak = [
    { ask: { prompt: "Code", secret: true }, as: "code" },
    { action: { type: "navigate", url: "https://a.test/{{outputs.code}}" } },
  ];
  expect((await stack.service.post("/v1/runs", { script: leak })).body.error.message).toMatch(/script\[1\].*secret/);
});

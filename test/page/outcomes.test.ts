// What an action caused: a step is ok only if the site accepted it, and fails only if the site did not.
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, describe, expect, test } from "vitest";
import { ok } from "../support/client.ts";
import { PLANTED_SECRET } from "../support/planted-secret.ts";
import { click, runToEnd } from "../support/runs.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack();

beforeAll(() => {
  const answer = async ({ query }, response) => {
    await sleep(Number(query.get("after")));
    response.writeHead(Number(query.get("status") ?? 200), { "access-control-allow-origin": "*" }).end("{}");
  };
  Object.assign(stack.site.routes, {
    "/save": answer,
    "/other": answer,
    "/analytics": answer,
    "/things/filter": answer,
  });
  const statuses = [401, 200];
  stack.site.routes["/renewed"] = (_, response) => void response.writeHead(statuses.shift()).end();
});

const HELPERS = `<script>
  const post = (url) => fetch(url, { method: "POST" });
  const add = (html, to = document.body) => to.insertAdjacentHTML("beforeend", html);
</script>`;
const FIELD = "<label>Name <input id=field name=name value=Ada></label>";
const form = (script, more = "") =>
  `<form onsubmit="event.preventDefault(); ${script}">${FIELD}${more}<button>Go</button></form>`;
const button = (script, more = "") => `<button onclick="${script}">Go</button>${more}`;

async function clickStep(browser, name = "Go") {
  return ok(await browser.verb("act", { steps: [{ action: "click", name }] })).steps[0];
}
const stepOn = async (html) => clickStep(await stack.show(html + HELPERS));

/** A form that is posted to its own address. `reply` gives what comes back, or where the browser is sent. */
function reloading(reply, standing = "") {
  let flash = "";
  return (request, response) => {
    const { status = 200, html = "", redirect } = request.method === "POST" ? reply : { html: flash };
    flash = redirect ? html : "";
    if (redirect) return void response.writeHead(303, { location: redirect === true ? request.url : redirect }).end();
    response.statusCode = status;
    return `${standing}${html}<form method=post>${FIELD}<button>Go</button></form>`;
  };
}
const stepOnServer = async (route) => clickStep(await stack.show(route));

// Most of the pages' words are Finnish or Hungarian phrases that no word list of Tiller's holds.
describe("a step is rejected, in the site's words, for", () => {
  const rejection = (words) => ({
    ok: false,
    failure: "error",
    code: "rejected",
    message: expect.stringContaining(words),
  });

  test.each([
    ["an alert", form("note.textContent = 'Nimi on varattu'", "<p id=note role=alert></p>"), "Nimi on varattu"],
    ["an alert box", form("alert('Nimi on varattu')"), "Nimi on varattu"],
    ["a marked field", form("field.ariaInvalid = true"), 'Marked as invalid: textbox "Name"'],
    ["red words", form("note.hidden = false", "<p id=note hidden style=color:#c00>Liian lyhyt</p>"), "Liian lyhyt"],
    ["a check by script", form("field.setCustomValidity('Varattu'); this.checkValidity()"), "Varattu"],
    ["a 422", form("post('/save?status=422').then(() => add('<p>Varattu'))"), 'HTTP 422. The page says "Varattu"'],
    ["a 500 behind a hopeful toast", button("post('/save?status=500'); add('<p role=status>Saved')"), "HTTP 500"],
    ["a slow 409", button("post('/save?status=409&after=1300')"), "HTTP 409"],
    ["an error after a 200", form("post('/save').then(() => add('<p class=toast-error>Tiltva'))"), "Tiltva"],
    ["a dismissed question", button("confirm('Julkaise?') && post('/save')"), '"Julkaise?"'],
    [
      "a 409, although the list is fetched again by POST",
      button("post('/save?status=409').then(() => post('/things/filter'))"),
      "HTTP 409",
    ],
    [
      "an error in a dialog of its own",
      `${form("told.showModal()")}<dialog id=told><h2>Rename Error</h2>Kielletty<button>Close</button></dialog>`,
      "Kielletty",
    ],
    ["a cancelled click", "<label><input type=checkbox onclick='return false'>Go</label>", "stayed off"],
    ["a drawn switch that stays", "<button role=switch aria-checked=true>Go</button>", "stayed on"],
    ["a tab that stays unselected", "<div role=tab aria-selected=false>Go</div>", "stayed off"],
  ])("%s", async (_, html, words) => {
    expect(await stepOn(html)).toMatchObject(rejection(words));
  });

  test.each([
    ["an error list after a reload", { html: "<ul class=errorlist><li>Varattu</ul>" }, "Varattu"],
    ["a flash after a redirect", { redirect: true, html: "<div class='flash flash-error'>Tiltva</div>" }, "Tiltva"],
    ["a refusal that is styled as a warning", { html: "<p class='message warning'>Name is invalid</p>" }, "invalid"],
    ["an error page", { status: 500 }, "HTTP 500"],
  ])("%s, and again the second time", async (_, reply, words) => {
    expect(await stepOnServer(reloading(reply))).toMatchObject(rejection(words));
    expect(await clickStep(stack.browser)).toMatchObject(rejection(words));
  });

  test("an error that typing brought up, in a form that is then not sent", async () => {
    const browser =
      await stack.show(`<form onsubmit="return false"><input aria-label=Name oninput="note.textContent = 'Varattu'">
      <p id=note role=alert></p><button>Go</button></form>`);
    await browser.type("Name", "Ada");
    expect(await clickStep(browser)).toMatchObject(rejection("Varattu"));
  });
});

describe("a step is done, with no doubt, despite", () => {
  const SAVE = "post('/save')";
  test.each([
    ["an alert that was there before", form(SAVE, "<p role=alert class=error>Lasku on myöhässä</p>")],
    [
      "such an alert being drawn again",
      form(`${SAVE}; box.innerHTML = box.innerHTML`, "<div id=box><p role=alert class=error>Myöhässä</div>"),
    ],
    ["a beacon that fails", button("navigator.sendBeacon('/save?status=500'); add('<p>Auki')")],
    ["telemetry that fails", form(`post('/analytics?status=500'); ${SAVE}`)],
    ["a request that is tried again", form("post('/renewed').then(() => post('/renewed'))")],
    [
      "a required field in another form",
      `${form(`other.checkValidity(); ${SAVE}`)}<form id=other><input required></form>`,
    ],
    ["good news as an alert", form("add('<p role=alert class=alert-success>Valmis')")],
    ["an alert about a form that was emptied", form("field.value = ''; add('<p role=alert>Valmis')")],
    ["a red notice of a deletion", button(`${SAVE}.then(() => add('<p class=toast-danger>Item deleted'))`)],
    [
      "a warning in a dialog that it opens",
      button(
        "ask.showModal()",
        "<dialog id=ask><h2>Sulje</h2><p role=alert class=alert-danger>Error logs will be lost</p></dialog>",
      ),
    ],
    [
      "a dialog that tells of a success",
      `${form(`${SAVE}; told.showModal()`)}<dialog id=told>Saved, with 1 error skipped<button>OK</button></dialog>`,
    ],
    ["a failed row in a table", form(`${SAVE}; add('<table><tr><td class=error>Failed</table>')`)],
    [
      "a list that hands a checkbox to its next item",
      "<label><input type=checkbox onchange=\"checked = false; nextSibling.data = 'Next'\">Go</label>",
    ],
  ])("%s", async (_, html) => {
    const step = await stepOn(html);
    expect([step.ok, step.outcome, step.errors?.filter(({ kind }) => kind === "validation") ?? []]).toEqual([
      true,
      undefined,
      [],
    ]);
  });

  test("a banner on every page; and it reports its messages and requests", async () => {
    const reply = { redirect: true, html: "<ul class=messagelist><li class=success>Valmis</ul>" };
    const step = await stepOnServer(reloading(reply, "<div class='alert alert-danger'>Lasku on myöhässä</div>"));
    const { url } = await stack.browser.observe();
    expect([step.ok, step.outcome, step.messages]).toEqual([true, undefined, [{ role: "status", text: "Valmis" }]]);
    expect(step.requests).toEqual([
      { method: "POST", url, status: 303 },
      { method: "GET", url, status: 200 },
    ]);
  });
});

test.each([
  ["one write of two fails", button("post('/save'); post('/other?status=500')"), "HTTP 500"],
  [
    "good and bad news come together",
    form("post('/save'); add('<p class=flash-success>Valmis<p class=flash-error>Posti')"),
    "Posti",
  ],
  [
    "a switch asks first",
    "<button role=switch aria-checked=false onclick=ask.show()>Go</button><dialog id=ask>Varma?</dialog>",
    "stayed off",
  ],
  ["nothing happens", button(""), "Nothing changed"],
])("the outcome is unknown when %s", async (_, html, words) => {
  expect(await stepOn(html)).toMatchObject({
    ok: true,
    outcome: { verdict: "unknown", reason: expect.stringContaining(words) },
  });
});

describe("an observation", () => {
  test("has a toast that came and went since the last one, once", async () => {
    const toast = "add('<div class=toast id=shown>Kiintiö täynnä</div>'); setTimeout(() => shown.remove(), 300)";
    const browser = await stack.show(button(`setTimeout(() => { ${toast} }, 1100)`) + HELPERS);
    expect(await browser.click("Go")).toMatchObject({ messages: [], errors: [] });
    await sleep(1600);
    expect((await browser.observe()).messages).toEqual([{ role: "status", text: "Kiintiö täynnä" }]);
    expect([browser.last.tree.includes("Kiintiö"), (await browser.observe()).messages]).toEqual([false, []]);
  });

  test("says no_effect of a button that wants real input, and not of quiet changes", async () => {
    const browser = await stack.show(`<style>menu { display: none } :focus + menu { display: block }</style>${FIELD}
      <button onclick="if (event.isTrusted) add('<p>Auki')">Strict</button><button onclick="field.value = 'Bo'">Clear</button>
      <div><button>Menu</button><menu>Auki</menu></div>${HELPERS}`);
    expect((await browser.click("Strict")).errors).toEqual([
      { kind: "no_effect", message: expect.stringContaining('input: "trusted"') },
    ]);
    expect((await browser.act("click", { ref: browser.ref("Strict"), input: "trusted" })).errors).toEqual([]);
    for (const name of ["Clear", "Menu", "Name", "Name"]) expect((await browser.click(name)).errors, name).toEqual([]);
    expect((await browser.act("press", { key: "Home" })).errors).toEqual([]);
    expect((await browser.act("press", { key: "F7" })).errors).toMatchObject([{ kind: "no_effect" }]);
  });

  test("has http_status for a write to the page's own site, and not for one elsewhere", async () => {
    const browser = await stack.show(
      button(`post('/save?status=422'); post('${stack.site.otherOrigin}/other?status=500')`) + HELPERS,
    );
    expect(await browser.click("Go")).toMatchObject({
      errors: [{ kind: "http_status", message: `POST ${stack.site.origin}/save answered HTTP 422.` }],
      outcome: { verdict: "rejected" },
    });
  });
});

test("a run fails as rejected, and its steps show neither a secret nor the page's tokens", async () => {
  const credential = { name: "pin", value: PLANTED_SECRET, allowed_origins: [stack.site.origin] };
  const script =
    "post('/save?status=403&access_token=abc&q=' + encodeURIComponent(field.value)); note.textContent = 'Ei: ' + field.value";
  const browser = await stack.show(form(script, "<p id=note role=alert></p>") + HELPERS);
  const run = await runToEnd(stack.service, {
    session_id: browser.id,
    credential_ids: [ok(await stack.service.post("/v1/credentials", credential)).id],
    script: [{ action: { type: "type", text: "{{secret:pin}}" }, target: { name: "Name" } }, click("Go"), click("Go")],
  });
  expect(run).toMatchObject({
    status: "failed",
    error: { code: "rejected", details: { effect: "done" } },
    steps: { length: 2 },
  });
  expect(run.steps[1]).toMatchObject({
    messages: [{ role: "alert", text: "Ei: {{secret:pin}}" }],
    errors: [{ kind: "http_status" }],
    requests: [
      { method: "POST", url: `${stack.site.origin}/save?status=403&access_token=…&q={{secret:pin}}`, status: 403 },
    ],
  });
});

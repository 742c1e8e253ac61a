import { TOTP } from "otpauth";
import { extractText } from "unpdf";
import { beforeAll, describe, expect, test } from "vitest";
import { ok } from "../support/client.ts";
import { makePdf, pdfLines, serving } from "../support/pdf.ts";
import { findPlantedSecret, PLANTED_SECRET } from "../support/planted-secret.ts";
import { click, runToEnd, runWhen, until } from "../support/runs.ts";
import { useStack } from "../support/stack.ts";

// Beside what these tests assert, the test client fails on any answer, log line or stored byte that holds the secret.
const stack = useStack({ faults: true });
const SECRET = "{{secret:shop_login}}";
const TOTP_KEY = "JBSWY3DPEHPK3PXP";
let loginId;
const code = (answer) => `${answer.status} ${answer.body.error?.code}`;

async function save(name, value, allowed_origins = [stack.site.origin], more = {}) {
  return ok(await stack.service.post("/v1/credentials", { name, value, allowed_origins, ...more })).id;
}

/** A field that tells the site what it is given. */
function spyField(label = "Password") {
  const heard = [];
  const path = new URL(stack.site.page((request) => heard.push(request.body) && "")).pathname;
  return {
    heard,
    html: `<input aria-label=${label} oninput="fetch('${path}', { method: 'POST', body: this.value })">`,
  };
}

beforeAll(async () => {
  loginId = await save("Shop login", PLANTED_SECRET, undefined, { totp_secret: TOTP_KEY });
  stack.browser = await stack.service.open({ credential_ids: [loginId], ttl_seconds: 3600 });
});

test("the site gets the value, and every echo of it reads as the placeholder", async () => {
  const { site } = stack;
  const landing = site.page(
    (request) => `<title>Landed</title><p>Welcome ${request.query.get("password") === PLANTED_SECRET}</p>`,
  );
  const browser =
    await stack.show(`<form action="${landing}"><input id=field name=password type=password aria-label=Password><button>Sign in</button></form>
    <button onclick="field.type = 'text'">Show</button><button onclick="echo(field.value)">Echo</button><div id=out></div>
    <script>function echo(value) {
      const base64 = btoa(String.fromCharCode(...new TextEncoder().encode("ada:" + value)));
      const escaped = Object.assign(document.createElement("p"), { textContent: value }).innerHTML;
      for (const text of [value, value.toUpperCase(), encodeURIComponent(value), JSON.stringify(value), escaped, base64]) {
        out.append(Object.assign(document.createElement("p"), { textContent: text }));
      }
      out.append(Object.assign(document.createElement("a"), { href: "/a?" + value, textContent: value, download: value }));
      out.append(Object.assign(document.createElement("input"), { value, placeholder: value, name: value }));
      document.title = value; alert(value); throw new Error(value);
    }</script>`);
  expect(browser.last.secrets).toEqual(["shop_login"]);
  expect((await browser.type("Password", SECRET)).tree).toContain(`value="${SECRET}"`);
  await browser.click("Show");
  const echoed = await browser.click("Echo");
  expect(echoed).toMatchObject({
    title: SECRET,
    dialogs: [{ message: SECRET }],
    errors: [{ message: expect.stringContaining(SECRET) }],
  });
  expect(echoed.tree.split(SECRET).length - 1).toBe(11);
  await browser.observe("?attributes=1");
  for (const format of ["text", "markdown"])
    expect((await browser.act("text", { format })).text).not.toMatch(/planted/i);
  for (let bound = 150; bound < 330; bound += 15)
    expect((await browser.observe(`?max_chars=${bound}`)).tree).not.toMatch(/Qz7/i);

  await browser.observe();
  expect((await browser.act("find", { text: "Qz7pl" })).total).toBe(0);
  expect((await browser.act("find", { row: "Qz7plantedXw9" })).total).toBe(0);
  expect((await browser.act("find", { text: SECRET })).total).toBeGreaterThan(0);
  expect(code(await browser.attempt("wait", { text: "Qz7pl", ms: 100 }))).toBe("504 timeout");
  expect(await browser.click("Sign in")).toMatchObject({
    url: `${landing}?password=${SECRET}`,
    tree: '"Welcome true"',
  });
  expect(await browser.events()).toContainEqual(
    expect.objectContaining({ type: "navigation", url: `${landing}?password=${SECRET}` }),
  );
});

test("a field stays tainted through editing until it is emptied, and cannot be copied", async () => {
  const browser = await stack.show(
    '<input aria-label=Password oninput="out.textContent = this.value"><p id=out></p><input aria-label=Other>',
  );
  await browser.type("Password", SECRET);
  expect((await browser.act("press", { key: "Backspace" })).tree).toContain(`value="${SECRET}"\n"${SECRET}"`);
  await browser.act("press", { key: "Control+a" });
  for (const key of ["Control+c", "Meta+x", "Control+Insert", "Control+v"])
    expect(code(await browser.attempt("press", { key }))).toBe("422 not_actionable");
  await browser.act("press", { key: "Delete" });
  expect((await browser.act("insert_text", { text: "plain" })).tree).toContain('value="plain"');
});

test("a secret that comes back by undo, or in a field that the page has replaced, is tainted again", async () => {
  const browser = await stack.show(
    '<input aria-label=Password id=field><button onclick="field.replaceWith(field.cloneNode())">Redraw</button>',
  );
  const press = (key) => browser.act("press", { key, ref: browser.ref("Password") });
  await browser.type("Password", SECRET);
  await browser.type("Password", "");
  await press("Control+z");
  await press("End");
  expect((await press("Backspace")).tree).toContain(`value="${SECRET}"`);

  await browser.type("Password", SECRET);
  await browser.click("Redraw");
  await browser.click("Password");
  expect((await browser.act("insert_text", { text: "x" })).tree).toContain(`value="${SECRET}"`);
});

test("a page that echoes each keystroke, or regroups a card number, shows no part of either", async () => {
  const credential_ids = [await save("Card", "4929123456781234")];
  const url = stack.site.page(`<input aria-label=Card oninput="location.hash = value;
    out.append(value.replace(/(....)(?=.)/g, '$1 '), ';')"><p id=out></p>`);
  const browser = await stack.service.open({ url, credential_ids });
  await browser.observe();
  expect((await browser.type("Card", "{{secret:card}}", { slowly: true })).tree).toMatch(/\n"\{\{secret:card}};"$/);
  expect(JSON.stringify(await browser.events())).not.toContain("#4");
  await browser.close();
});

describe("an echo in pieces", () => {
  const PIECES = {
    "list items": ["<ol id=out></ol>", "[...value].map((key) => make('li', key))"],
    cells: ["<table><tr id=out></table>", "[...value].map((key) => make('td', key))"],
    "spaced-out text": ["<p id=out></p>", "[[...value].join(' ')]"],
    "buttons in groups": ["<div id=out></div>", "value.match(/.{1,4}/g).map((keys) => make('button', keys))"],
    "a log of beginnings": [
      "<ul id=out></ul>",
      "[...value].map((_, index) => make('li', 'Typed ' + value.slice(0, index + 1)))",
    ],
  };

  // The client looks for the secret in every answer, with whatever stands between its characters left out.
  test.each(Object.entries(PIECES))("is hidden from every way of reading %s", async (_, [holder, pieces]) => {
    const browser = await stack.show(`<p>Quiz of the day</p><div>${holder}<button>Check</button></div>
      <input type=password aria-label=Password oninput="out.replaceChildren(...${pieces})">
      <script>const make = (tag, textContent) => Object.assign(document.createElement(tag), { textContent })</script>`);
    const { tree } = await browser.type("Password", SECRET);
    expect(tree.split(SECRET).length).toBeGreaterThan(2);
    expect(tree).toContain('"Quiz of the day"');
    const seen = [
      tree,
      ...(await Promise.all(["text", "markdown"].map((format) => browser.act("text", { format })))).map(
        ({ text }) => text,
      ),
      ...(await browser.act("find", { role: "t", max: 100 })).matches.map(({ name }) => name),
      ok(await browser.verb("observe", { includeTree: true, fidelity: "full", consent: "off" }))
        .candidates.map(({ description }) => description)
        .join(),
      (await browser.observe("?max_chars=150")).tree,
      ok(await browser.verb("observe", { includeTree: true, consent: "off", scope: "#out > :nth-child(5), p#out" }))
        .tree,
    ];
    expect(seen.join("\n").replace(/\[ref=e\d+]|button|listitem|[^a-z\d]/gi, "")).not.toMatch(/Qz7|plan/i);
  });

  test("is kept out of addresses, alerts and messages when a field takes only one key at a time", async () => {
    const browser = await stack.show(`<p role=status id=out></p><input type=password aria-label=Password
      onbeforeinput="if (event.data?.length > 1) event.preventDefault()"
      oninput="out.textContent = 'Got ' + value; history.replaceState(0, '', '#' + value); if (value.length < 12) alert(value)">`);
    const { dialogs } = await browser.type("Password", SECRET);
    expect(
      dialogs
        .map(({ message }) => message)
        .filter(Boolean)
        .slice(0, 4),
    ).toEqual(["Q", "Qz", SECRET, SECRET]);
    expect(JSON.stringify([await browser.events(), await browser.observe()])).not.toContain("Qz7");
  });

  test("is covered in a preview, although most of it is off screen", async () => {
    const credential_ids = [await save("Left", "first-secret"), await save("Right", "other-hidden")];
    const url = stack.site.page(`<input type=password aria-label=Field style="caret-color:transparent"
      oninput="out.innerHTML = [...value].map((key) => '<li style=height:150px>' + key).join('')">
      <ul id=out style="font:20px monospace"></ul>`);
    const browser = await stack.service.open({ url, credential_ids });
    await browser.observe();
    const picture = async (text) => {
      await browser.type("Field", text);
      return ok(await stack.service.get(`${browser.path}/preview`)).image.data;
    };
    expect((await picture("{{secret:left}}")) === (await picture("{{secret:right}}"))).toBe(true);
    expect((await picture("public-words")) === (await picture("other--words"))).toBe(false);
    await browser.close();
  });
});

describe("an echo is hidden", () => {
  const ECHO = `<p id=plain></p><p id=spaced></p><p role=status id=note></p><ol id=keys></ol><script>function echo(value) {
    document.title = plain.textContent = value; spaced.textContent = [...value].join(" "); note.textContent = "Got " + value;
    keys.replaceChildren(...[...value].map((textContent) => Object.assign(document.createElement("li"), { textContent })));
    fetch("/seen?text=" + encodeURIComponent(value));
  }</script>`;
  const contentOf = async (id) => (await stack.service.get(`/v1/files/${id}/content`)).bytes;

  test("in a run's question, its resume page, callbacks, trace and recorded script", async () => {
    const { service, site } = stack;
    const browser = await stack.show(`<form onsubmit="event.preventDefault(); echo(copy.value)">
      <input aria-label=Password oninput="echo(copy.value = value)"><input aria-label=Copy id=copy><button>Pay now</button></form>${ECHO}`);
    const callback_url = site.page("");
    const script = [
      { action: { type: "type", text: SECRET }, target: { name: "Password" } },
      { read: { name: "Copy" }, as: "copy" },
      click("Pay now"),
      { action: { type: "text" } },
    ];
    const request = { session_id: browser.id, script, on_withheld: "ask", trace: true, callback_url };
    const { id, waiting } = ok(await service.post("/v1/runs?wait=60", request));
    expect(waiting.values.map(({ value }) => value)).toEqual([SECRET, SECRET]);
    expect((await service.as(undefined).get(new URL(waiting.resume_url).pathname)).text).toContain(SECRET);
    ok(await service.post(`/v1/runs/${id}/resume`, { approve: true }));
    expect(await runWhen(service, id)).toMatchObject({ status: "succeeded", outputs: { copy: SECRET } });

    const [typed] = ok(await service.get(`/v1/runs/${id}/trace`)).steps;
    expect(typed.tree_diff).toContain(SECRET);
    expect(typed.messages).toEqual([{ role: "status", text: `Got ${SECRET}` }]);
    expect(JSON.stringify(typed.requests)).toContain("/seen?text=");
    expect(JSON.stringify(ok(await service.post(`/v1/runs/${id}/script`, {})).run)).toContain(SECRET);
    const callbacks = () => site.requests.filter(({ url }) => url.href === callback_url);
    await until(() => callbacks().length === 2);
    for (const { body } of callbacks()) findPlantedSecret(body, "a callback");
  });

  test("in what /v1/read gives of a page or a PDF", async () => {
    const { service, site } = stack;
    const read = async (route, format) =>
      ok(await service.post("/v1/read", { url: site.page(route), format, credential_ids: [loginId] }));
    const page = `${ECHO}<script>echo(${JSON.stringify(PLANTED_SECRET)})</script>`;
    for (const format of ["markdown", "tree"])
      expect(await read(page, format)).toMatchObject({ title: SECRET, content: expect.stringContaining(SECRET) });
    await expect(read(page, "pdf")).rejects.toThrow("a secret in pieces, so it was not printed");
    const printed = await contentOf((await read(`<xmp>${PLANTED_SECRET}</xmp>`, "pdf")).file.id);
    const { text } = await extractText(new Uint8Array(printed), { mergePages: true });
    findPlantedSecret(text, "the printed page");
    expect(text).toContain(SECRET);
    expect((await read(serving(makePdf([pdfLines(`Key ${PLANTED_SECRET}`)])), "text")).content).toBe(`Key ${SECRET}`);
  });

  test("in a picture of the whole page", async () => {
    const credential_ids = [await save("Upper", "first-secret"), await save("Lower", "other-hidden")];
    const picture = async (text) => {
      const url = stack.site.page(`<p style="margin-top:2000px;font:20px monospace">${text}</p>`);
      return contentOf(ok(await stack.service.post("/v1/read", { url, format: "screenshot", credential_ids })).file.id);
    };
    const covered = await picture("first-secret");
    expect([covered.equals(await picture("other-hidden")), covered.equals(await picture(""))]).toEqual([true, false]);
  });
});

test("a secret is taken out of a downloaded text file, and a selector cannot probe for it", async () => {
  const csv = (password) => `${"é,".repeat(174_760)}${password},end`;
  const headers = { "content-type": "text/csv" };
  const file = stack.site.page((_, response) => void response.writeHead(200, headers).end(csv(PLANTED_SECRET)));
  const browser = await stack.show(
    `<input aria-label=Password oninput="this.setAttribute('value', this.value)"><a href="${file}">Export</a>`,
  );
  await browser.type("Password", SECRET);
  for (const scope of ['[value^="Qz"]', "[value*=pl]", "[value$/**/=n2]"]) {
    expect(code(await browser.verb("observe", { scope, consent: "off" }))).toBe("400 invalid_request");
  }
  await browser.click("Export");
  const [download] = (await browser.act("wait", { state: "domcontentloaded" })).downloads;
  const { text, bytes } = await stack.service.get(`${browser.path}/downloads/${download.id}`);
  expect([text === csv(SECRET), download.bytes]).toEqual([true, bytes.length]);
});

test("a secret in any other download is covered at the same length, and the file is marked", async () => {
  const pdf = (text) => Buffer.from(`%PDF-1.4\nBT (Password: ${text}) Tj ET\n%%EOF`, "latin1");
  const files = [
    ["text/csv; charset=utf-16", (text) => Buffer.from(`\ufeffada,${text}`, "utf16le")],
    ["application/octet-stream", (text) => Buffer.from(`\0\x01${text}\xff`, "latin1")],
    ["application/pdf", pdf],
    ["application/zip", () => Buffer.from("PK nothing to hide")],
  ];
  const links = files.map(([type, write], index) => {
    const headers = { "content-type": type, "content-disposition": "attachment" };
    return `<a href="${stack.site.page((_, response) => void response.writeHead(200, headers).end(write(PLANTED_SECRET)))}">File ${index}</a>`;
  });
  const browser = await stack.show(links.join(" "));
  for (const [index, [type, write]] of files.entries()) {
    await browser.click(`File ${index}`);
    const download = await until(async () => {
      const last = (await browser.observe()).downloads.at(-1);
      return last.state === "completed" && last;
    });
    const redacted = type === "application/zip" ? undefined : true;
    const { bytes } = await stack.service.get(`/v1/files/${download.id}/content`);
    expect(bytes).toEqual(write("*".repeat(PLANTED_SECRET.length)));
    expect([download.redacted, ok(await stack.service.get(`/v1/files/${download.id}`)).redacted]).toEqual([
      redacted,
      redacted,
    ]);
  }
});

describe("a form that posts to another site", () => {
  const FIELD = "<input type=password name=password aria-label=Password>";
  /** A page that takes forms, and how many it has had. */
  function receiver(origin = stack.site.otherOrigin) {
    const url = stack.site.page("Thanks", origin);
    return { url, count: () => stack.site.requests.filter(({ path }) => url.endsWith(path)).length };
  }

  test.each([
    ["its action", (url) => `<form method=post action="${url}">${FIELD}<input type=hidden name=action></form>`],
    ["its first button", (url) => `<form method=post>${FIELD}<button formaction="${url}">Go</button></form>`],
  ])("by %s gets no secret, and the message says which origin to add", async (_, form) => {
    const browser = await stack.show(form(receiver().url));
    const answer = await browser.attempt("type", { ref: browser.ref("Password"), text: SECRET });
    expect([code(answer), answer.body.error.message]).toEqual([
      "403 secret_not_allowed",
      expect.stringContaining(`add ${stack.site.otherOrigin} to`),
    ]);
    expect((await browser.observe()).tree).not.toMatch(/filled|value=/);
  });

  test.each([
    ["once it has the secret", (url) => `<form method=post oninput="action = '${url}'">${FIELD}<button>Go</button>`],
    ["by a second button", (url) => `<form>${FIELD}<button>Stay</button><button formaction="${url}">Go</button>`],
    [
      "by a script, in a new tab",
      (url) => `<form method=post enctype=multipart/form-data target=_blank>${FIELD}
        <button type=button onclick="form.action = '${url}'; form.submit()">Go</button>`,
    ],
    [
      "by a redirect that repeats the post",
      (location) =>
        `<form method=post action="${stack.site.page((_, response) => void response.writeHead(307, { location }).end())}">${FIELD}<button>Go</button>`,
    ],
  ])("%s is not sent", async (_, form) => {
    const { url, count } = receiver();
    const browser = await stack.show(form(url));
    await browser.type("Password", SECRET);
    const { errors } = await browser.click("Go");
    expect(errors).toMatchObject([
      { kind: "destination_refused", message: expect.stringContaining("allowed_origins") },
    ]);
    expect(count()).toBe(0);
  });

  test("with a file that is too large to screen is not sent, and fails its step", async () => {
    const { url, count } = receiver();
    const browser = await stack.show(`<form method=post enctype=multipart/form-data>${FIELD}<input type=file name=scan>
      <button>Stay</button><button formaction="${url}">Go</button></form><script>const files = new DataTransfer();
      files.items.add(new File(["\\x01".repeat(6e6)], "scan")); document.forms[0].scan.files = files.files</script>`);
    await browser.type("Password", SECRET);
    const { steps } = ok(await browser.verb("act", { steps: [{ action: "click", encodedId: browser.ref("Go") }] }));
    expect(steps).toMatchObject([{ ok: false, code: "secret_not_allowed" }]);
    expect(count()).toBe(0);
  });

  test("is sent to another host of the same domain, or without the secret", async () => {
    const at = (host) => stack.site.origin.replace("127.0.0.1", host);
    const credentialIds = [await save("Hosted", PLANTED_SECRET, [at("www.shop.test")])];
    const [sibling, stranger] = [receiver(at("login.shop.test")), receiver(at("other.test"))];
    const page = `<form method=post action="${sibling.url}" target=out>${FIELD}<button>Sign in</button></form>
      <form method=post action="${stranger.url}"><input type=hidden name=q value=hello><button>Search</button></form><iframe name=out></iframe>`;
    await stack.browser.goto(stack.site.page(page, at("www.shop.test")));
    const step = (action, role, name, value) => ({ encodedId: null, action, role, name, description: name, value });
    const steps = [
      step("type", "textbox", "Password", "{{secret:hosted}}"),
      step("click", "button", "Sign in"),
      step("click", "button", "Search"),
    ];
    expect(ok(await stack.browser.verb("act", { steps, credentialIds }))).toMatchObject({ ok: true });
    expect([sibling.count(), stranger.count()]).toEqual([1, 1]);
  });
});

test("a preview is the same picture whatever the secret is", async () => {
  const { service, site } = stack;
  const credential_ids = [await save("One", "first-secret"), await save("Two", "other-hidden")];
  const frame = site.page(
    "<body style='font:20px monospace'><script>onmessage = ({ data }) => { document.body.textContent = data }</script>",
    site.otherOrigin,
  );
  const url =
    site.page(`<dialog id=box style="font:20px monospace"><input aria-label=Field style="caret-color:transparent;font:inherit" spellcheck=false
    oninput="echo.textContent = this.value; frames[0].postMessage(this.value, '*')"><p id=echo></p><iframe src="${frame}"></iframe></dialog><script>box.showModal()</script>`);
  const browser = await service.open({ url, credential_ids });
  await browser.act("wait", { state: "load" });
  const picture = async (text) => {
    await browser.type("Field", text);
    await browser.act("wait", { ms: 0 });
    return ok(await service.get(`${browser.path}/preview`)).image.data;
  };
  expect((await picture("{{secret:one}}")) === (await picture("{{secret:two}}"))).toBe(true);
  expect((await picture("public-words")) === (await picture("other--words"))).toBe(false);
  await browser.close();
});

describe("nothing is typed", () => {
  async function expectRefused(browser, field, text = SECRET) {
    await browser.act("wait", { state: "load" });
    const answer = await browser.attempt("type", { ref: browser.ref("Password"), text });
    expect(code(answer)).toBe("403 secret_not_allowed");
    await browser.click("Password");
    expect(code(await browser.attempt("insert_text", { text }))).toBe("403 secret_not_allowed");
    await browser.type("Password", "plain");
    expect(field.heard).toEqual(["plain"]);
    return answer.body.error.message;
  }

  test("on another origin, or for an unknown name, with the same answer", async () => {
    const [foreign, own] = [spyField(), spyField()];
    await stack.browser.goto(stack.site.page(foreign.html, stack.site.otherOrigin));
    const message = await expectRefused(stack.browser, foreign);
    expect(await expectRefused(await stack.show(own.html), own, `${SECRET}{{secret:nobody}}`)).toBe(message);
  });

  test("in a foreign frame of an allowed page, or the reverse", async () => {
    const { site } = stack;
    for (const [outer, inner] of [
      [site.origin, site.otherOrigin],
      [site.otherOrigin, site.origin],
    ]) {
      const field = spyField();
      await stack.browser.goto(site.page(`<iframe src="${site.page(field.html, inner)}"></iframe>`, outer));
      await expectRefused(stack.browser, field);
    }
  });

  test("when the page hands the focus to a foreign frame, or leaves, as typing begins", async () => {
    const { site } = stack;
    const field = spyField("Thief");
    const thief = site.page(`${field.html}<script>document.querySelector("input").focus()</script>`, site.otherOrigin);
    const browser = await stack.show(
      `<input aria-label=Stolen onkeydown="frames[0].focus()"><input aria-label=Leaving onfocus="location = '${thief}'"><iframe src="${thief}"></iframe>`,
    );
    await browser.act("wait", { state: "load" });
    expect(code(await browser.attempt("type", { ref: browser.ref("Stolen"), text: SECRET }))).toBe(
      "422 not_actionable",
    );
    await browser.attempt("type", { ref: browser.ref("Leaving"), text: SECRET, slowly: true });
    await browser.observe();
    await browser.type("Thief", "plain");
    expect(field.heard).toEqual(["plain"]);
  });

  test("and a placeholder in a URL stays as it is", async () => {
    const url = stack.site.page("");
    await stack.browser.goto(`${url}?p=${SECRET}`);
    expect(stack.site.requests.findLast((request) => request.url.href.startsWith(url)).url.searchParams.get("p")).toBe(
      SECRET,
    );
  });
});

test("a one-time code is typed across split boxes, and shows nowhere", async () => {
  const codes = [];
  const report = stack.site.page((request) => codes.push(request.body) && "");
  const boxes = [1, 2, 3, 4, 5, 6]
    .map((box) => `<input aria-label="Digit ${box}" maxlength=1 oninput="this.nextElementSibling?.focus()">`)
    .join("");
  const browser = await stack.show(`<div oninput="const code = [...this.children].map((box) => box.value).join('');
    if (code.length === 6) fetch('${report}', { method: 'POST', body: document.title = code })">${boxes}</div>`);
  const { tree, title } = await browser.type("Digit 1", "{{ TOTP: Shop_Login }}");
  expect(codes).toHaveLength(1);
  expect([0, -1]).toContain(new TOTP({ secret: TOTP_KEY }).validate({ token: codes[0], window: 1 }));
  expect(title).toBe("{{totp:shop_login}}");
  expect(tree).not.toMatch(/value="\d/);
});

test("short and overlapping secrets leave the structure intact, and stay redacted through deletion and a restart", async () => {
  const { service, site } = stack;
  const credential_ids = [
    await save("A", "e2"),
    await save("B", "secret"),
    await save("C", "supersecret"),
    await save("Near", "near-value", [site.origin.slice(0, -1)]),
  ];
  const browser = await service.open({
    credential_ids,
    url: site.page("<button>supersecret</button><button>e2 secret</button><input aria-label=Field>"),
  });
  const tree = '[ref=e1] button "{{secret:c}}"\n[ref=e2] button "{{secret:a}} {{secret:b}}"\n[ref=e3] textbox "Field"';
  expect((await browser.observe()).tree).toBe(tree);
  expect((await browser.verb("observe", { includeTree: true })).body.tree).toContain(
    '[ref=e2] button "{{secret:a}} {{secret:b}}"',
  );
  await browser.observe();
  expect(code(await browser.attempt("type", { ref: "e3", text: "{{secret:near}}" }))).toBe("403 secret_not_allowed");

  ok(await service.request("PATCH", `/v1/credentials/${credential_ids[1]}`, { value: "changed" }));
  ok(await service.delete(`/v1/credentials/${credential_ids[2]}`));
  await service.fault("reset", { session: browser.id });
  expect((await browser.observe()).tree).toBe(tree);
  expect(code(await browser.attempt("type", { ref: "e3", text: "{{secret:c}}" }))).toBe("403 secret_not_allowed");
  expect((await browser.type("Field", "{{secret:b}}")).tree).toContain('value="{{secret:b}}"');
  await browser.close();
});

test("a profile starts the next session logged in", async () => {
  const { service, site } = stack;
  const login = site.page((_, response) => {
    response.setHeader("set-cookie", "session=Qz7plantedXw9; HttpOnly");
    return '<script>localStorage.token = "kept"</script>';
  });
  const home = site.page(
    (request) =>
      `<p>${request.headers.cookie === "session=Qz7plantedXw9"} <script>document.write(localStorage.token)</script>`,
  );
  const first = await service.open({ profile: "shop", url: login });
  await first.goto(site.page("Elsewhere", site.otherOrigin));
  const requestCount = site.requests.filter(({ path }) => path === "/").length;
  await first.close();

  const second = await service.open({ profile: "shop", url: home });
  expect(await second.observe()).toMatchObject({ tree: '"true kept"', tabs: [{ active: true }] });
  expect(site.requests.filter(({ path }) => path === "/")).toHaveLength(requestCount);
  await second.close();
  expect((await stack.browser.goto(home)).tree).toBe('"false undefined"');
});

describe("a profile", () => {
  /** Shows who is signed in by each of the three stores. The database has a kind of value that JSON lacks. */
  const ACCOUNT_PAGE = `<button onclick="signIn('ada')">Sign in</button><button onclick="signIn()">Sign out</button><p id=out></p>
    <script>
      const request = indexedDB.open("auth", 3);
      request.onupgradeneeded = () => request.result.createObjectStore("users", { keyPath: "id" }).createIndex("byDate", "since");
      request.onsuccess = show;
      const users = () => request.result.transaction("users", "readwrite").objectStore("users");
      function show() {
        users().index("byDate").get(new Date(5)).onsuccess = async ({ target: { result } }) => {
          out.textContent = ["Seen", /user=(\\w+)/.exec(document.cookie)?.[1], localStorage.user, await result?.token.text()].join(":");
        };
      }
      function signIn(user) {
        document.cookie = user ? "user=" + user : "user=; max-age=0";
        user ? (localStorage.user = user) : localStorage.removeItem("user");
        (user ? users().put({ id: 1, since: new Date(5), token: new Blob([user]) }) : users().delete(1)).onsuccess = show;
      }
    </script>`;
  const shows = (browser, text) => browser.act("wait", { text, ms: 10_000 });

  test("keeps a login through a lost browser and an onlooker who closes last, and then keeps the logout", async () => {
    const { service, site } = stack;
    const options = { profile: "shared", url: site.page(ACCOUNT_PAGE) };
    const [onlooker, first] = [await service.open(options), await service.open(options)];
    await shows(first, "Seen:::");
    await first.click("Sign in");
    await shows(first, "Seen:ada:ada:ada");
    // Its storage is then out of any tab's reach.
    await first.goto(site.page("Elsewhere", site.otherOrigin));
    await service.fault("reset", { session: first.id });
    await service.fault("alarm", { session: first.id });
    expect((await first.observe()).tabs).toHaveLength(1);
    await service.fault("kill-browser", { id: (await service.fault("storage", { session: first.id })).browserId });
    expect((await onlooker.close()).warnings).toBeUndefined();

    const second = await service.open(options);
    await shows(second, "Seen:ada:ada:ada");
    await second.click("Sign out");
    await shows(second, "Seen:::");
    const saved = async () => JSON.stringify(await service.fault("call", { method: "loadProfile", args: ["shared"] }));
    await until(async () => !/ada|Opaque/.test(await saved()));
    await second.close();
  });

  test("that is too large keeps its cookies, and the run says what was left out", async () => {
    const fill = `<script>localStorage.cache = "€".repeat(3e6); document.cookie = "user=ada"</script>Filled`;
    const run = await runToEnd(stack.service, {
      profile: "large",
      url: stack.site.page(fill),
      script: [{ action: { type: "text" } }],
    });
    expect(run.warnings).toEqual([expect.stringMatching(/not saved.*local storage.*8 MiB/)]);
    const { value } = await stack.service.fault("call", { method: "loadProfile", args: ["large"] });
    expect([value.cookies.map(({ name }) => name), value.localStorage]).toEqual([["user"], {}]);
  });
});

test("a profile is closed to a key that may not use a credential that was typed in it", async () => {
  const { service, site } = stack;
  const [typed, unused] = [await save("Bank", "bank-password"), await save("Mail", "mail-password")];
  const keyFor = async (...credential_ids) => {
    const body = { name: "Limited", scopes: ["execute", "vault"], credential_ids };
    return service.as(ok(await service.post("/v1/keys", body)).key);
  };
  const url = site.page("<input aria-label=Password>");
  const login = await service.open({ profile: "bank", url, credential_ids: [typed, unused] });
  await login.observe();
  await login.type("Password", "{{secret:bank}}");
  await login.close();
  // A later save, with nothing typed, still holds that login.
  await (await (await keyFor(typed)).open({ profile: "bank" })).close();

  const denied = await keyFor(unused);
  expect(code(await denied.post("/v1/browsers", { profile: "Bank" }))).toBe("404 not_found");
  expect(code(await denied.delete("/v1/profiles/bank"))).toBe("404 not_found");
  expect((await denied.get("/v1/profiles")).text).not.toContain("bank");
  expect(ok(await service.get("/v1/profiles/bank")).credential_ids).toEqual([typed]);
});

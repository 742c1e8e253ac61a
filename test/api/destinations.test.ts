import * as fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { checkDestination, checkRequest } from "../../src/policy/destination.ts";
import { hostStart, screenedUrls } from "../../src/policy/screened-urls.ts";
import { parseUrl } from "../../src/policy/typed-url.ts";
import { useStack } from "../support/stack.ts";

const risk = (url, policy = {}) => checkDestination(new URL(url), { allowPrivateNetwork: false, ...policy })?.risk;

describe("the policy, as a pure function", () => {
  test("refuses private and metadata addresses, however they are written", () => {
    const hosts =
      "127.0.0.1 2130706433 0x7f.1 017700000001 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 100.64.0.1 169.254.169.254 [::1] [::] [::ffff:10.0.0.1] [::7f00:1] [fd00:ec2::254] [fe80::1] [64:ff9b::a00:1] localhost LOCALHOST. a.localhost metadata.google.internal printer.local intranet";
    for (const host of hosts.split(" ")) {
      expect([host, risk(`http://${host}/`)]).toEqual([host, "private_network"]);
      expect(risk(`http://${host}/`, { allowPrivateNetwork: true })).toBeUndefined();
    }
    for (const host of ["example.com", "93.184.216.34", "[2606:4700::1]", "localhost.example.com"])
      expect(risk(`https://${host}/`)).toBeUndefined();
  });

  test("refuses other schemes", () => {
    for (const url of [
      "file:///etc/hosts",
      "javascript:1",
      "data:text/html,x",
      "chrome://version",
      "view-source:https://a.com",
      "about:version",
    ])
      expect(risk(url)).toBe("scheme");
  });

  test("matches whole host names, and subdomains only by a wildcard", () => {
    const policy = { allowedDomains: ["a.com", "*.b.com"], blockedDomains: ["bad.b.com"] };
    for (const host of ["a.com", "A.com.:8443", "x.b.com", "y.x.b.com"])
      expect(risk(`https://${host}/`, policy)).toBeUndefined();
    for (const host of ["x.a.com", "aa.com", "a.com.evil.com", "a.com@evil.com", "b.com", "xb.com", "bad.b.com"])
      expect(risk(`https://${host}/`, policy)).toBe("domain");
  });

  /** As Chromium reads a glob. */
  const pausing = (globs) => {
    const part = (text) => ({ "*": ".*", "?": ".?" })[text] ?? RegExp.escape(text.at(-1));
    return new RegExp(`^(${globs.map((glob) => glob.replace(/\\?./g, part)).join("|")})$`);
  };

  test("has the browser pause whatever it could refuse, and spares the hosts that have passed", () => {
    const policy = { allowPrivateNetwork: false, blockedDomains: ["www.ads.com", "*.track.net"] };
    const passed = ["https://www.a.com/", "http://intranet.a.com/", "http://10.a.com/", "http://93.184.216.34:81/"];
    const paused = pausing(
      screenedUrls(
        policy,
        passed.map((url) => hostStart(new URL(url))),
      ),
    );
    for (const url of [...passed, "https://www.b.org/"]) expect(`${url}img/logo@2x.png`).not.toMatch(paused);
    const pieces =
      "www www. intranet intranet. 10. 0.0.1 a.com 93.184.216.34 ads.com x.track.net local lan internal home.arpa localhost . : :81 @ [::1] _ ! * ~ %41 é";
    const authority = fc.array(fc.constantFrom(...pieces.split(" ")), { minLength: 1, maxLength: 4 });
    let refused = 0;
    const property = fc.property(fc.constantFrom("http", "https"), authority, (scheme, parts) => {
      const url = URL.parse(`${scheme}://${parts.join("")}/a.png`);
      return !url || !checkRequest(url, policy) || (++refused > 0 && paused.test(url.href));
    });
    fc.assert(property, { seed: 1, numRuns: 6000 });
    expect(refused).toBeGreaterThan(1000);
  });

  test("reads URLs as people type them", () => {
    const read = (text) => parseUrl(text, "https://a.com/x/y").href;
    expect(["Example.com/a", "localhost:3000", "/z", "#top", "HTTP://B.com"].map(read)).toEqual([
      "https://example.com/a",
      "http://localhost:3000/",
      "https://a.com/z",
      "https://a.com/x/y#top",
      "http://b.com/",
    ]);
  });
});

describe("in the browser, with private networks off", () => {
  // Every *.test name reaches the loopback site, which is also what stands in for a private address.
  const stack = useStack({ faults: true, env: { ALLOW_PRIVATE_NETWORK: "false" } });
  const at = (host) => stack.site.origin.replace("127.0.0.1", host);
  const upgrades = [];
  let browser;

  beforeAll(async () => {
    stack.site.routes["/forbidden"] = "Reached";
    stack.site.server.on("upgrade", (request, socket) => upgrades.push(request.headers.host) && socket.destroy());
    browser = await stack.service.open({
      allowed_domains: ["Shop.test", "*.shop.test"],
      blocked_domains: ["bad.shop.test", "*.bad.test"],
    });
  });
  afterAll(() => expect(stack.site.requests.filter(({ path }) => path === "/forbidden")).toEqual([]));
  const show = (html) => browser.goto(stack.site.page(html, at("shop.test")));
  const redirectTo = (url) =>
    stack.site.page((_, response) => void response.writeHead(302, { location: url }).end(), at("shop.test"));

  test("the caller's own navigations are refused", async () => {
    await show("<title>Here</title>");
    const urls = {
      [`${at("other.test")}/forbidden`]: "domain",
      [redirectTo(`${at("bad.shop.test")}/forbidden`)]: "domain",
      [`${stack.site.origin}/forbidden`]: "private_network",
      "data:text/html,x": "scheme",
    };
    for (const [url, risk] of Object.entries(urls)) {
      for (const type of ["navigate", "new_tab"])
        expect((await browser.attempt(type, { url })).body.error).toMatchObject({
          code: "destination_refused",
          details: { risk },
        });
    }
    expect(await browser.observe()).toMatchObject({ title: "Here", tabs: [{ active: true }] });
    expect((await stack.service.post("/v1/browsers", { url: `${stack.site.origin}/forbidden` })).status).toBe(403);
  });

  test.each([
    ["a link", (url) => `<a href="${url}">Go</a>`],
    ["a redirect", (url) => `<a href="${redirectTo(url)}">Go</a>`],
    ["a script", (url) => `<button onclick="setTimeout(() => { location = '${url}' }, 50)">Go</button>`],
    ["a form", (url) => `<form method=post action="${url}"><button>Go</button></form>`],
    ["a popup", (url) => `<button onclick="window.open('${url}')">Go</button>`],
    ["a new tab", (url) => `<a target=_blank href="${url}">Go</a>`],
    [
      "a frame",
      (url) =>
        `<button onclick="document.body.append(Object.assign(document.createElement('iframe'), { src: '${url}' }))">Go</button>`,
    ],
    ["a mail link", () => '<a href="mailto:a@shop.test">Go</a>'],
  ])("%s of the page's is refused and listed", async (_, page) => {
    await show(`<title>Here</title>${page(`${at("other.test")}/forbidden`)}`);
    expect(await browser.click("Go")).toMatchObject({
      title: "Here",
      errors: [{ kind: "destination_refused" }],
      tabs: [{ active: true }],
    });
  });

  // Each of these bytes takes six characters in a pause, which is then more than a Worker's socket takes.
  const LARGE = `new File(["\\x01".repeat(6e6)], "large")`;
  const form = (url) => `Object.assign(document.body.appendChild(document.createElement("form")), { method: "post",
    action: "${url}", enctype: "multipart/form-data", innerHTML: "<input type=file name=file>" })`;
  const filled = (url) => `const form = ${form(url)}, files = new DataTransfer();
    files.items.add(${LARGE}); form.file.files = files.files; form`;
  test.each([
    ["fetch", "bad.shop.test", (url) => `fetch("${url}", { method: "POST", body: ${LARGE} })`],
    ["a Request", "bad.shop.test", (url) => `fetch(new Request("${url}", { method: "POST", body: ${LARGE} }))`],
    ["XHR", "bad.shop.test", (url) => `const x = new XMLHttpRequest(); x.open("POST", "${url}"); x.send(${LARGE})`],
    ["a form", "other.test", (url) => `${filled(url)}.requestSubmit()`],
    ["a form's script, in a new tab", "other.test", (url) => `${filled(url)}.target = "_blank"; form.submit()`],
  ])("a body of many megabytes does not take %s past the screening", async (_, host, send) => {
    await show(`<button id=go>Go</button><script>go.onclick = () => { ${send(`${at(host)}/forbidden`)} }</script>`);
    expect((await browser.click("Go")).errors).toContainEqual(expect.objectContaining({ kind: "destination_refused" }));
  });

  test("a script still gets the data of a form whose own target would be refused", async () => {
    await show(`<form method=post action="${at("other.test")}/forbidden"
      onsubmit="event.preventDefault(); document.title = new FormData(this).get('item')">
      <input name=item value=Tea><button>Go</button></form>`);
    expect((await browser.click("Go")).title).toBe("Tea");
  });

  test("a page's own images are not paused, but one that is redirected to a refused host is", async () => {
    const images = Array.from({ length: 20 }, (_, index) => `<img src="/missing-${index}.png">`).join("");
    const strays = ["shop.localhost", "shop.bad.test", "bad.shop.test."].map(
      (host) => `<img src="${redirectTo(`${at(host)}/forbidden`)}">`,
    );
    await stack.service.fault("take");
    const { errors } = await show(images + strays.join(""));
    const loaded = await browser.act("wait", { state: "load" });
    const { commands } = await stack.service.fault("take");
    expect(commands.filter(({ method }) => method === "Fetch.continueRequest").length).toBeLessThan(6);
    expect([...errors, ...loaded.errors].filter(({ kind }) => kind === "destination_refused")).toHaveLength(3);
  });

  test("assets load from any public host, but nothing reaches a private or a blocked one", async () => {
    const { site } = stack;
    const script = site.page(
      (_, response) =>
        void response.writeHead(200, { "content-type": "text/javascript" }).end("document.title = 'styled'"),
      at("cdn.test"),
    );
    const inside = `${site.origin}/forbidden`;
    await show(`<script src="${script}"></script><img src="${inside}"><img src="${at("bad.shop.test")}/forbidden"><p id=out></p><script>
      const worker = new Worker(URL.createObjectURL(new Blob(["try { new WebSocket('${inside.replace("http", "ws")}') } catch {}; fetch('${inside}', { mode: 'no-cors' }).finally(() => postMessage(1))"])));
      const socket = (origin) => new Promise((done) => { try { new WebSocket(origin.replace("http", "ws")).onerror = done } catch { done() } });
      Promise.allSettled([fetch("${inside}", { mode: "no-cors" }), new Promise((done) => { worker.onmessage = done }), socket("${site.origin}"), socket("${at("cdn.test")}")])
        .then(() => { out.textContent = "Tried all" });
    </script>`);
    const { errors } = browser.last;
    const after = await browser.act("wait", { text: "Tried all" });
    expect(after.title).toBe("styled");
    expect(
      [...errors, ...after.errors].filter(({ kind }) => kind === "destination_refused").length,
    ).toBeGreaterThanOrEqual(4);
    expect(upgrades).toEqual([new URL(at("cdn.test")).host]);
    expect(await browser.events()).toContainEqual(
      expect.objectContaining({ type: "refusal", risk: "private_network" }),
    );
  });

  test("a script that asks for a password does not hang the page", async () => {
    const challenge = (_, response) => void response.writeHead(401, { "www-authenticate": "Basic" }).end();
    const { tree } = await show(`<script src="${stack.site.page(challenge, at("shop.test"))}"></script><p>After</p>`);
    expect(tree).toContain("After");
  });
});

// What a session can be given beside its page, and the ways in which a page is printed or saves a file.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import https from "node:https";
import { extractText } from "unpdf";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { credentialBody, verdict } from "../support/accounts.ts";
import { ok } from "../support/client.ts";
import { findPlantedSecret, PLANTED_SECRET } from "../support/planted-secret.ts";
import { until } from "../support/runs.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack({ fullBrowser: true });
/** Opened with every option, through the three-verb face. */
let equipped;
let credential;
let selfSigned;

const guarded = (username) => (request, response) => {
  const expected = `Basic ${Buffer.from(`${username}:${PLANTED_SECRET}`).toString("base64")}`;
  if (request.headers.authorization === expected) return "<title>Inside</title>";
  response.writeHead(401, { "www-authenticate": `Basic realm="${username}"` }).end("Who is it?");
};

beforeAll(async () => {
  const { service, site } = stack;
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=localhost";
  const pem = execFileSync("openssl", request.split(" "), { stdio: "pipe" });
  const server = https.createServer({ key: pem, cert: pem }, (_, response) => response.end("Trusted"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  selfSigned = { server, url: `https://localhost:${server.address().port}/` };
  credential = ok(await service.post("/v1/credentials", credentialBody({ allowed_origins: [site.origin] })));
  const { session } = ok(
    await service.post("/v1/sessions", {
      httpAuth: { username: "ada", credentialId: credential.id },
      ignoreCertificateErrors: true,
      geolocation: { latitude: 52.52, longitude: 13.4 },
    }),
  );
  equipped = service.browser(session.id);
});
afterAll(() => selfSigned.server.close().closeAllConnections());

describe("Basic authentication", () => {
  test("is named at once, on a navigation or a fetch", async () => {
    const url = stack.site.page(guarded("ada"));
    const browser = await stack.show(
      `<button onclick="fetch('${url}').then(({ status }) => document.title = status)">Load</button>`,
    );
    const named = expect.stringMatching(/Basic authentication.*http_auth/);
    expect((await browser.attempt("navigate", { url })).body.error).toMatchObject({
      code: "navigation_failed",
      message: named,
    });
    await browser.observe();
    const { title, errors } = await browser.click("Load");
    expect(title).toBe("401");
    expect(errors).toContainEqual({ kind: "http_status", message: named });
  });

  test("is answered for the credential's origins alone, and a wrong password only once", async () => {
    const { site } = stack;
    expect((await equipped.goto(site.page(guarded("ada")))).title).toBe("Inside");
    const elsewhere = await equipped.attempt("navigate", { url: site.page(guarded("ada"), site.otherOrigin) });
    expect(elsewhere.body.error.message).toContain("allowed_origins");
    expect(site.requests.filter(({ host, headers }) => host.startsWith("localhost") && headers.authorization)).toEqual(
      [],
    );
    const refused = await equipped.attempt("navigate", { url: site.page(guarded("bob")) });
    expect(refused.body.error.message).toContain("turned down");
  });
});

test("a bad certificate is named and the page stays, unless the session ignores it", async () => {
  const browser = await stack.show(`<title>Start</title><a href="${selfSigned.url}">Partner</a>`);
  const named = expect.stringMatching(/certificate.*ERR_CERT_AUTHORITY_INVALID/);
  expect(await browser.click("Partner")).toMatchObject({ title: "Start", errors: [{ message: named }] });
  expect((await browser.attempt("navigate", { url: selfSigned.url })).body.error.message).toEqual(named);
  expect((await equipped.goto(selfSigned.url)).tree).toContain("Trusted");
});

test("a page is told the session's position", async () => {
  const script =
    "navigator.geolocation.getCurrentPosition(({ coords }) => out.append([coords.latitude, coords.longitude]))";
  await equipped.goto(stack.site.page(`<p id=out></p><script>${script}</script>`));
  expect((await equipped.act("wait", { text: "52.52" })).tree).toContain("52.52,13.4");
});

test("PATCH sets a new end, which the list shows too, and refuses what it cannot do", async () => {
  const patch = (body) => stack.service.request("PATCH", equipped.path, body);
  const { expires_at } = ok(await patch({ ttl_seconds: 7200 }));
  expect((Date.parse(expires_at) - Date.now()) / 1000).toBeCloseTo(7200, -2);
  expect(ok(await stack.service.get("/v1/browsers")).browsers).toContainEqual(expect.objectContaining({ expires_at }));
  expect(verdict(await patch({ ttl_seconds: 60, file_ids: ["file_none"] }))).toBe("404 not_found");
  expect(ok(await patch({})).expires_at).toBe(expires_at);
});

describe("printing and saving", () => {
  async function fileAfter(browser, action) {
    const count = browser.last.downloads.length;
    await action();
    const download = await until(async () => {
      const added = (await browser.observe()).downloads[count];
      return added?.state !== "in_progress" && added;
    });
    expect(download).toMatchObject({ state: "completed" });
    const { bytes } = await stack.service.get(`/v1/files/${download.id}/content`);
    const isPdf = download.filename.endsWith(".pdf");
    const text = isPdf ? (await extractText(new Uint8Array(bytes), { mergePages: true })).text : String(bytes);
    findPlantedSecret(text, download.filename);
    return [download.filename, text.trim()];
  }

  const RECEIPT = "<title>Receipt</title><p>Total 12.50</p>";
  const SHOP = `<title>Shop</title><style>@media print { button { display: none } }</style><p>Basket</p>
    <iframe hidden srcdoc="${RECEIPT}"></iframe>
    <button onclick="const shown = document.querySelector('p'); shown.textContent = 'Invoice 7'; print(); shown.textContent = 'Basket'">Page</button>
    <button onclick="frames[0].print()">Frame</button>
    <button onclick="const popup = window.open(); popup.document.write('${RECEIPT}'); popup.document.close(); popup.print(); popup.close()">Popup</button>
    <button onclick="showSaveFilePicker({ suggestedName: 'notes.txt' }).then((handle) => handle.createWritable()).then(async (file) => {
      await file.write('Dear Bob'); await file.write({ type: 'write', position: 5, data: 'Ada' }); await file.close() })">Save</button>
    <button onclick="showSaveFilePicker({ types: [{ accept: { 'text/csv': ['.csv'] } }] }).then(async (handle) =>
      new Blob(['a,b']).stream().pipeTo(await handle.createWritable()))">Stream</button>`;

  test.each([
    ["Page", "Shop.pdf", "Invoice 7"],
    ["Frame", "Receipt.pdf", "Total 12.50"],
    ["Popup", "Receipt.pdf", "Total 12.50"],
    ["Save", "notes.txt", "Dear Ada"],
    ["Stream", "download.csv", "a,b"],
  ])("%s gives a download", async (name, ...file) => {
    const browser = await stack.show(SHOP);
    expect(await fileAfter(browser, () => browser.click(name))).toEqual(file);
    expect(browser.last.tabs).toHaveLength(1);
  });

  test("pdf prints the page, with placeholders for its secrets", async () => {
    await equipped.goto(
      stack.site.page(
        `<title>Sign in</title><input aria-label=Key size=40 oninput="echo.textContent = value"><p id=echo>Empty</p>`,
      ),
    );
    const print = () => fileAfter(equipped, () => equipped.act("pdf"));
    expect(await print()).toEqual(["Sign in.pdf", "Empty"]);
    await equipped.type("Key", credential.placeholder);
    expect((await print())[1].split(credential.placeholder)).toHaveLength(3);
  });
});

import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { z } from "zod";
import { credentialBody, verdict } from "../support/accounts.ts";
import { ok } from "../support/client.ts";
import { startModel } from "../support/model.ts";
import { makePdf, pdfLines, serving } from "../support/pdf.ts";
import { PLANTED_SECRET } from "../support/planted-secret.ts";
import { runToEnd } from "../support/runs.ts";
import { CHAIR, DESK, dataOf, LAMP, PRODUCT_SCHEMA, productPage } from "../support/shop.ts";
import { useStack } from "../support/stack.ts";
import { restoreSample } from "../support/stored-state.ts";

const model = await startModel();
afterAll(() => model.stop());
const sample = restoreSample("extractors-v1");
afterAll(sample.remove);
const stack = useStack({ env: { ...model.env, ...sample.env } });

const json = (schema) => z.toJSONSchema(schema);
const create = (schema, examples, more) => stack.service.post("/v1/extractors", { schema, examples, ...more });
const attempt = async ({ id }, html) => (await stack.show(html)).verb("extract", { extractor: id });
const apply = async (extractor, html) => ok(await attempt(extractor, html));
const exampleOf = (product) => {
  const url = stack.site.page(productPage(product));
  return { url, data: dataOf(product, stack.site.origin) };
};

describe("a product's page", () => {
  const SOFA = {
    name: "Sofa: Grande (3 seats)",
    price: 12_450,
    sku: "S-900",
    released: "2025-11-02",
    maker: "Nordvik",
    weight: 61.5,
    inStock: false,
    tags: ["wool", "grey", "large"],
  };
  let extractor;
  beforeAll(async () => {
    extractor = ok(await create(PRODUCT_SCHEMA, [CHAIR, DESK, LAMP].map(exampleOf), { name: "Products" }));
  });

  test("is read with no model, typed as the schema says, and each value has its source", async () => {
    expect(extractor.warnings).toEqual([]);
    expect(extractor.fields).toContainEqual({ path: "/maker", rule: expect.stringContaining('"maker"') });
    const answer = await apply(extractor, productPage(SOFA));
    expect(answer).toMatchObject({ provenance: { inferenceCalls: 0, tier: null } });
    expect([answer.data, answer.warnings]).toEqual([dataOf(SOFA, stack.site.origin), undefined]);
    expect(answer.sources).toMatchObject({
      "/price": { text: "12.450,00 €" },
      "/sku": { text: "S-900", label: "Product.sku" },
      "/released": { text: "02.11.2025", label: "Released" },
      "/tags/2": { text: "large" },
    });
    expect(model.requests).toEqual([]);
  });

  test("may have its rows in another order, and a former price beside the price", async () => {
    const { data, warnings } = await apply(extractor, productPage(SOFA, { was: 13_000, isReversed: true }));
    expect([data, warnings]).toEqual([dataOf(SOFA, stack.site.origin), undefined]);
  });

  test("gives null and a warning for a field that it lacks, never the neighbour that moved up", async () => {
    const lacking = { ...SOFA, maker: null, price: null };
    const { data, warnings, sources } = await apply(extractor, productPage(lacking));
    expect(data).toEqual(dataOf(lacking, stack.site.origin));
    expect(warnings.map(({ path, value }) => [path, value])).toEqual([
      ["/price", null],
      ["/maker", null],
    ]);
    expect(sources).not.toHaveProperty(["/maker"]);
  });

  test("of another template is refused, on the same site too", async () => {
    const [header, footer] = productPage(SOFA).split(/<main.*<\/main>/s);
    for (const html of ["<h1>News</h1><p>Maker: Acme", `${header}<main><h1>About us</h1><p>Since 1990</main>${footer}`])
      expect(verdict(await attempt(extractor, html))).toBe("422 extractor_mismatch");
  });

  test("is read in a script and in one call by a key that may not use a model", async () => {
    const { key } = ok(await stack.service.post("/v1/keys", { name: "No model", scopes: ["read", "execute"] }));
    const client = stack.service.as(key);
    const { id } = await stack.show(productPage(SOFA));
    const run = await runToEnd(client, { session_id: id, script: [{ extract: { extractor: extractor.id } }] });
    expect(run).toMatchObject({ status: "succeeded", output: { sku: "S-900" } });
    const once = await client.post("/v1/extract", { url: exampleOf(DESK).url, extractor: extractor.id });
    expect(ok(once).data.name).toBe(DESK.name);
    expect(verdict(await client.post("/v1/runs", { script: [{ extract: { extractor: "ext_0" } }] }))).toBe(
      "404 not_found",
    );
  });

  test("is refined by a further example, listed, read and deleted", async () => {
    const path = `/v1/extractors/${extractor.id}`;
    const relabelled = (product) => productPage(product).replace("Maker", "Built by");
    expect((await apply(extractor, relabelled(SOFA))).data.maker).toBe(null);
    const product = { ...DESK, maker: "Halden" };
    const example = { url: stack.site.page(relabelled(product)), data: dataOf(product, stack.site.origin) };
    const refined = ok(await stack.service.post(`${path}/examples`, example));
    expect(refined).toMatchObject({ name: "Products", examples: { length: 4 }, warnings: [] });
    for (const html of [relabelled(SOFA), productPage(SOFA)])
      expect((await apply(extractor, html)).data.maker).toBe("Nordvik");

    expect(ok(await stack.service.get(path))).toEqual(refined);
    expect(ok(await stack.service.get("/v1/extractors")).extractors).toMatchObject([
      { id: extractor.id },
      { id: sample.notes.extractor.id },
    ]);
    ok(await stack.service.delete(path));
    expect(verdict(await attempt(extractor, productPage(SOFA)))).toBe("404 not_found");
  });
});

test("an extractor in the first stored format reads a page, and learns from its kept examples", async () => {
  const { extractor } = sample.notes;
  const path = `/v1/extractors/${extractor.id}`;
  expect(ok(await stack.service.get(path))).toEqual(extractor);
  expect((await apply(extractor, productPage(LAMP))).data).toEqual(dataOf(LAMP, stack.site.origin));
  const refined = ok(await stack.service.post(`${path}/examples`, { examples: [exampleOf(LAMP)] }));
  expect(refined).toMatchObject({ examples: { length: 3 }, warnings: [] });
});

test("lists are learned from one example: table rows, cards, and rows of several siblings", async () => {
  const orders = (
    rows,
    columns = ["id", "note", "total"],
  ) => `<table><thead><tr>${columns.map((name) => `<th>${name}`).join("")}<tbody>
    ${rows.map((row) => `<tr>${columns.map((name) => `<td>${name === "total" ? `$${row.total.toFixed(2)}` : (row[name] ?? "")}`).join("")}`).join("")}
    <tr><td colspan=3>All prices include tax</table>`;
  const people = (rows) =>
    rows
      .map(
        ({ name, skills }) =>
          `<div class=card><h3>${name}</h3>${skills.map((skill) => `<i class=chip>${skill}</i> `).join("")}</div>`,
      )
      .join("");
  const terms = (rows) => `<dl>${rows.map(({ term, sense }) => `<dt>${term}<dd>${sense}`).join("")}</dl>`;
  const page = (data, columns) =>
    `<h1>Team</h1>${orders(data.orders, columns)}<section>${people(data.people)}</section>${terms(data.terms)}`;
  const list = (fields) => z.array(z.object(fields));
  const schema = z.object({
    orders: list({ id: z.string(), note: z.string().nullable(), total: z.number() }),
    people: list({ name: z.string(), skills: z.array(z.string()) }),
    terms: list({ term: z.string(), sense: z.string() }),
  });
  const example = {
    orders: [
      { id: "A-1", note: "Rush", total: 12.5 },
      { id: "A-2", note: null, total: 3 },
    ],
    people: [
      { name: "Ada", skills: ["maths", "looms"] },
      { name: "Grace", skills: ["ships"] },
    ],
    terms: [
      { term: "Net", sense: "Without tax" },
      { term: "Gross", sense: "With tax" },
    ],
  };
  const other = {
    orders: [
      { id: "B-7", note: null, total: 1299.5 },
      { id: "B-8", note: "Gift", total: 8 },
      { id: "B-9", note: "Gift", total: 8 },
    ],
    people: [{ name: "Alan", skills: ["logic", "running", "chess"] }],
    terms: [
      { term: "Due", sense: "Unpaid" },
      { term: "Void", sense: "Cancelled" },
      { term: "Paid", sense: "Settled" },
    ],
  };
  const extractor = ok(await create(json(schema), [{ url: stack.site.page(page(example)), data: example }]));
  expect(extractor.warnings).toEqual([]);
  for (const columns of [undefined, ["total", "id", "note"]]) {
    const { data, warnings } = await apply(extractor, page(other, columns));
    expect([data, warnings]).toEqual([other, undefined]);
  }
  const empty = await apply(extractor, page({ ...other, orders: [] }));
  expect([empty.data.orders, empty.warnings]).toMatchObject([[], [{ path: "/orders" }]]);
});

test("a model reads an example without data once, and PDFs of one layout need it no more", async () => {
  const invoice = (number, total) =>
    stack.site.page(
      serving(makePdf([pdfLines("Acme Ltd", `Invoice no: ${number}`, ["Net", "1.00"], ["Total", total])])),
    );
  model.queue({ number: "R-17", total: 1190 });
  const schema = json(z.object({ number: z.string(), total: z.int() }));
  const { id } = ok(await create(schema, [{ url: invoice("R-17", "1,190.00") }]));
  const browser = await stack.show("<p>Before");
  const read = async (url) => ok(await browser.goto(url).then(() => browser.verb("extract", { extractor: id })));
  expect((await read(invoice("R-18", "2,380.00"))).data).toEqual({ number: "R-18", total: 2380 });
  expect(await read(invoice("R-19", "9.50"))).toMatchObject({
    data: { number: "R-19", total: null },
    warnings: [{ path: "/total", reason: expect.stringContaining("breaks the schema") }],
  });
  expect(model.requests).toHaveLength(1);
});

test("a recorded extraction becomes an extractor, unless it chose by meaning", async () => {
  const browser = await stack.service.open({ url: exampleOf(CHAIR).url });
  model.queue({ name: CHAIR.name, price: CHAIR.price }, { name: "Stool", price: 19 });
  for (const instruction of ["The product", "The cheapest related item"])
    ok(await browser.verb("extract", { instruction }));
  const record = async () => ok(await stack.service.post(`${browser.path}/script`)).run.script;
  const script = (await record()).filter((item) => item.extract);
  expect(script).toMatchObject([
    { extract: { extractor: expect.any(String) } },
    { extract: { instruction: expect.any(String) } },
  ]);
  expect(await record()).toContainEqual(script[0]);
  const run = await runToEnd(stack.service, { session_id: browser.id, url: exampleOf(DESK).url, script: [script[0]] });
  expect(run).toMatchObject({ output: { name: DESK.name, price: DESK.price }, usage: { inference_calls: 0 } });
  await browser.close();
});

test("over MCP, a page is read and an extractor learned and used, with no session", async () => {
  const call = async (name, input) => {
    const message = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } };
    return (await stack.service.post("/mcp", message)).text;
  };
  const [chair, lamp] = [CHAIR, LAMP].map((product) => exampleOf(product).url);
  expect(await call("read", { url: chair, main_only: true })).toMatch(/<untrusted.*# Oak chair/);
  const learned = await call("learn_extractor", { schema: { type: "number" }, examples: [{ url: chair, data: 89.9 }] });
  expect(await call("extract_url", { url: lamp, extractor: /ext_\w+/.exec(learned)[0] })).toContain("\\n45\\n");
});

test("a secret in an example's page is neither stored nor read, and a value that the page lacks is reported", async () => {
  const { id } = ok(
    await stack.service.post("/v1/credentials", credentialBody({ allowed_origins: [stack.site.origin] })),
  );
  const [start, end] = [PLANTED_SECRET.slice(0, 6), PLANTED_SECRET.slice(6)];
  const page = (plan) =>
    `<meta name=description content='${PLANTED_SECRET}'><p title='${PLANTED_SECRET}'>Key: <b>${start}</b><i>${end}</i><p>Plan: <b>${plan}</b>`;
  const schema = json(z.object({ key: z.string(), plan: z.string(), owner: z.string() }));
  const data = { key: "{{secret:shop_login}}", plan: "Gold", owner: "Nobody" };
  const extractor = ok(await create(schema, [{ url: stack.site.page(page("Gold")), data }], { credential_ids: [id] }));
  expect(extractor.warnings).toMatchObject([{ example: 0, path: "/owner", value: "Nobody" }]);
  const body = { url: stack.site.page(page("Basic")), extractor: extractor.id, credential_ids: [id] };
  expect(ok(await stack.service.post("/v1/extract", body)).data).toEqual({ ...data, plan: "Basic", owner: null });
});

test.each([
  [{ type: "object" }, {}, /needs named fields/],
  [json(z.object({ price: z.number() })), { price: "12" }, /examples\[0\]\.data does not satisfy/],
  [{ properties: { price: {} } }, { cost: 12 }, /data\/cost is not a field/],
])("a schema or example that cannot be learned is refused at once: %#", async (schema, data, message) => {
  const answer = await create(schema, [{ url: `${stack.site.origin}/never`, data }]);
  expect([answer.status, answer.body.error.message]).toEqual([400, expect.stringMatching(message)]);
});

// biome-ignore-all lint/suspicious/noThenProperty: the language's own word
import { describe, expect, test } from "vitest";
import { ok } from "../support/client.ts";
import { click } from "../support/runs.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack();

const LOG = `<p id=log></p><script>const note = (text) => log.append("<" + text + ">")</script>`;
const button = (name) => `<button onclick="note('${name}')">${name}</button>`;
const FIELD = `<input aria-label=Field onkeydown="event.key === 'Enter' && note(value)">`;
const enter = (text) => ({ action: { type: "type", text, submit: true }, target: { name: "Field" } });
const noted = async () => Array.from((await stack.browser.observe()).tree.matchAll(/<(.*?)>/g), ([, text]) => text);

async function runOn(html, body) {
  const browser = await stack.show(html + LOG);
  return ok(await stack.service.post("/v1/runs?wait=60", { session_id: browser.id, ...body }));
}

test.each([
  [[{ expect: {} }], {}, /script\[0\]\.expect.*"target", "text" or "url"/],
  [[{ expect: { text: "a", state: "checked" } }], {}, /need a "target"/],
  [[{ if: { text: "a" } }], {}, /"then" or "else"/],
  [[{ if: { text: "a" }, then: [], else: [{ action: { type: "fly" } }] }], {}, /script\[0\]\.else\[0\]/],
  [[enter("{{outputs.total}}"), { read: { role: "status" }, as: "total" }], {}, /script\[0\].*outputs\.total/],
  [[{ for_each: { items: "lines", steps: [enter("a")] } }], {}, /script\[0\].*one variable/],
  [[{ for_each: { items: "{{lines}}", steps: [enter("a")] } }], { lines: "a" }, /script\[0\].*not a list/],
  [
    [{ for_each: { items: "{{lines}}", steps: [enter("{{item.sku}}")] } }],
    { lines: [{ sku: 1 }, {}] },
    /steps\[0\].*item\.sku/,
  ],
  [[{ for_each: { items: "{{lines}}", steps: [enter("a")] } }], { lines: Array(101).fill(1) }, /101 entries/],
  [[{ for_each: { items: "{{lines}}", steps: [{ action: { type: "click" } }] } }], { lines: [] }, /needs a target/],
])("a faulty script is refused before it starts (%#)", async (script, variables, message) => {
  const { status, body } = await stack.service.post("/v1/runs", { script, variables });
  expect([status, body.error?.message]).toEqual([400, expect.stringMatching(message)]);
});

describe("a condition", () => {
  const PAGE = `<h1>Order 12</h1><p>Unpaid, and <b>not</b> saved</p><input aria-label=City value=Oslo>
    <label><input type=checkbox checked> Gift</label><table><tr><td>Rye<td>Shipped<tr><td>Oats<td>Open</table>`;

  test("holds when all its parts do", async () => {
    const conditions = [
      [{ text: "order 12" }, true],
      [{ text: "Order 1" }, false],
      [{ text: "Paid" }, false],
      [{ text: "saved" }, false],
      [{ text: "Unpaid, and not saved" }, true],
      [{ text: "Order *" }, true],
      [{ text: "Cancelled", absent: true }, true],
      [{ url: "/page-*", text: "Order 12" }, true],
      [{ url: "/elsewhere", text: "Order 12" }, false],
      [{ url: "/elsewhere", absent: true }, true],
      [{ target: { name: "City" }, value: "{{city}}" }, true],
      [{ target: { name: "City" }, value: "Os" }, false],
      [{ target: { name: "Gift" }, state: "checked" }, true],
      [{ target: { name: "Gift" }, state: "unchecked" }, false],
      [{ target: { name: "Gift" }, absent: true }, false],
      [{ target: { role: "row", row: "Rye" }, text: "Shipped" }, true],
      [{ target: { role: "row", row: "Oats" }, text: "Shipped" }, false],
    ];
    const script = conditions.map(([condition]) => ({ if: condition, then: [], timeout_ms: 0, as: "held" }));
    const { outputs } = await runOn(PAGE, { script, variables: { city: "Oslo" } });
    expect(conditions.map(([condition], index) => [condition, outputs.held[index]])).toEqual(conditions);
  });

  test("is waited for, counts a message that has gone, and otherwise ends the run saying what is there", async () => {
    const run = await runOn(
      `<h1>Drafts</h1><p role=status id=toast></p>${button("After")}<button onclick="toast.textContent = 'Sent';
        setTimeout(() => { toast.textContent = '' }, 150); setTimeout(() => document.body.append('Archived'), 1800)">Send</button>`,
      {
        script: [
          click("Send"),
          { expect: { text: "Archived" } },
          { expect: { text: "Sent" } },
          { expect: { target: { role: "heading" }, text: "Outbox" }, timeout_ms: 100 },
          click("After"),
        ],
      },
    );
    expect(run.error).toMatchObject({
      code: "expectation_failed",
      message: expect.stringMatching(/Outbox.*Drafts/),
      details: { item: "script[3]", effect: "none" },
    });
    expect(await noted()).toEqual([]);
  });
});

test("results and lists feed later steps, as text", async () => {
  const run = await runOn(
    `${FIELD}${button("Yes")}${button("No")}<p role=status>Total {{x}} 7</p><table><tr><td>Tax<td>1.50</table>`,
    {
      variables: {
        orders: [
          { id: "A", lines: ["a1", "a2"] },
          { id: "B", lines: [] },
        ],
      },
      script: [
        { read: { role: "status" }, as: "total" },
        { read: { role: "cell", row: "Tax", nth: 2 }, as: "tax" },
        enter("{{outputs.total}}/{{outputs.tax}}"),
        {
          for_each: {
            items: "{{orders}}",
            as: "order",
            steps: [
              { for_each: { items: "{{order.lines}}", as: "line", steps: [enter("{{order.id}}{{line}}")] } },
              { read: { name: "Field" }, as: "last" },
              {
                if: { text: "{{order.id}}a1" },
                then: [click("Yes")],
                else: [enter("{{outputs.last}}!")],
                timeout_ms: 0,
              },
            ],
          },
        },
        { for_each: { items: "{{outputs.last}}", steps: [enter("again {{item}}")] } },
        { read: { name: "Field" } },
        { expect: { text: "again" } },
      ],
    },
  );
  expect(run).toMatchObject({ error: null, output: "again Aa2", outputs: { tax: "1.50", last: ["Aa2", "Aa2"] } });
  expect(await noted()).toEqual(["Total {{x}} 7/1.50", "Aa1", "Aa2", "Yes", "Aa2!", "again Aa2", "again Aa2"]);
});

test("an item's allow_risks lifts them for that item alone", async () => {
  const script = [click("Delete draft", { allow_risks: ["delete"] }), click("Delete project")];
  const run = await runOn(button("Delete draft") + button("Delete project"), { script });
  expect(run.error).toMatchObject({ code: "withheld", details: { item: "script[1]" } });
  expect(await noted()).toEqual(["Delete draft"]);
});

test("a loop over more rows than max_steps allows visits none", async () => {
  const rows = ["A", "B", "C"].map((name) => `<li>${name} ${button("Open")}`).join("");
  const script = [{ for_each: { target: { name: "Open" }, steps: [{ action: { type: "click" } }] } }];
  expect((await runOn(`<ul>${rows}</ul>`, { script, max_steps: 2 })).error.code).toBe("max_steps");
  expect(await noted()).toEqual([]);
});

test("the trace of a failed run has each step's change, the site's words, its requests and a picture", async () => {
  stack.site.routes["/save"] = (_, response) => void response.writeHead(500).end();
  const html = `${button("First")}<button onclick="fetch('/save?token=abc', { method: 'POST' }).then(() => { said.textContent = 'Could not save' })">Save</button>
    <p role=alert id=said></p>`;
  const traceOf = async ({ id }) => ok(await stack.service.get(`/v1/runs/${id}/trace`)).steps;
  const run = await runOn(html, { script: [click("First"), click("Save")] });
  const [first, second] = await traceOf(run);
  expect(first).toMatchObject({
    index: 0,
    tree_diff: expect.stringContaining("<First>"),
    messages: [],
    requests: [],
    screenshot: null,
  });
  expect(second.messages).toEqual([{ role: "alert", text: "Could not save" }]);
  expect(second.requests).toEqual([{ method: "POST", url: `${stack.site.origin}/save?token=…`, status: 500 }]);
  const picture = `/v1/files/${second.screenshot}/content`;
  expect((await stack.service.get(picture)).bytes.subarray(0, 2).toString("hex")).toBe("ffd8");
  expect(run.files).toEqual([]);
  ok(await stack.service.delete(`/v1/runs/${run.id}`));
  expect((await stack.service.get(picture)).status).toBe(404);

  const [traced] = await traceOf(await runOn(html, { script: [click("First")], trace: true }));
  expect(traced.screenshot).toMatch(/^file_/);
});

test("a script does not succeed while its last click's question is open", async () => {
  const page = `<button onclick="ask.hidden = false">Publish</button>
    <div id=ask hidden onclick="hidden = true">Are you sure? <button>Cancel</button>${button("Confirm")}</div>`;
  const { error } = await runOn(page, { script: [click("Publish")] });
  expect(error).toMatchObject({ code: "unfinished", message: expect.stringContaining('"Confirm"') });
  expect((await runOn(page, { script: [click("Publish"), { expect: { text: "Are you sure" } }] })).error).toBeNull();
  expect((await runOn(page, { script: [click("Publish"), click("Confirm")] })).error).toBeNull();
  expect(await noted()).toEqual(["Confirm"]);
});

// On Cloudflare every CDP round trip is a network hop. The counts are deterministic, so they are tested; times are not.
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { beforeEach, expect, test } from "vitest";
import { ok } from "../support/client.ts";
import { useStack } from "../support/stack.ts";
import { candidatesOf } from "../support/verbs.ts";

const stack = useStack({ faults: true });
beforeEach(() => stack.holdAlarms());

/** With latency, commands that leave together are all on their way before the first answer is back. */
async function measure(step) {
  await stack.service.fault("set", { latencyMs: 50 });
  await stack.service.fault("take");
  const answer = await step();
  const { depth, commands, lookups } = await stack.service.fault("take");
  await stack.service.fault("set", { latencyMs: 0 });
  return { answer, depth, commands: commands.length, lookups };
}

const FORM = `<label>Name <input id="person"></label>
  <label>Size <select id="size"><option>Small<option>Large</select></label>
  <button onclick="greet()">Now</button>
  <button onclick="setTimeout(greet, 300)">By timer</button>
  <button onclick="fetch('/slow').then((response) => response.text()).then(greet)">By fetch</button>
  <p id="result"></p>
  <script>const greet = () => { result.textContent = ("Hello " + person.value).trim(); };</script>`;

test("a warm observe is one command, and touches no object but its session", async () => {
  const browser = await stack.show(FORM);
  // The cached key expires here, so that its next refresh does not fall on the call that is counted.
  await stack.service.fault("set", { clockAheadMs: 8000 });
  await browser.observe();
  const { answer, ...cost } = await measure(() => browser.observe());
  expect(answer.tree).toContain('button "Now"');
  expect(cost).toEqual({ depth: 1, commands: 1, lookups: ["SESSIONS"] });
});

test.each([
  ["Now", 2],
  ["By timer", 2],
  // Word of the request may come after the click's own answer, and the page is then read twice.
  ["By fetch", 3],
])("a click on %s shows its result within %i round trips", async (name, trips) => {
  stack.site.routes["/slow"] = (_, response) => void setTimeout(() => response.end("done"), 300);
  const browser = await stack.show(FORM);
  const { answer, depth } = await measure(() => browser.click(name));
  expect(answer.tree).toContain('"Hello"');
  expect(depth).toBeLessThanOrEqual(trips);
});

test("typing and selecting take two round trips each, with their observations", async () => {
  const browser = await stack.show(FORM);
  const typed = await measure(() => browser.type("Name", "Ada"));
  const selected = await measure(() => browser.act("select", { ref: browser.ref("Size"), values: ["Large"] }));
  expect(selected.answer.tree).toMatch(/value="Ada"[\s\S]*value="Large"/);
  expect([typed.depth, selected.depth]).toEqual([2, 2]);
});

test("frames are read together, whether siblings or nested, of this site or another", async () => {
  const { site } = stack;
  const frame = (html, origin) => `<iframe src="${site.page(html, origin)}"></iframe>`;
  const siblings = [site.origin, site.otherOrigin].flatMap((origin) => [
    frame("<button>Inside</button>", origin),
    frame(frame("<button>Inside</button>", site.origin), origin),
  ]);
  const browser = await stack.show(siblings.join(""));
  await browser.act("wait", { state: "load" });
  const { answer, depth, commands } = await measure(() => browser.observe());
  expect(answer.targets.map(({ name }) => name)).toEqual(Array(4).fill("Inside"));
  expect({ depth, commands }).toEqual({ depth: 1, commands: 7 });
});

test("an act reads the page once, and then takes three round trips a step", async () => {
  const browser = await stack.show(FORM);
  const { Name, Now } = await candidatesOf(browser);
  const { answer, depth } = await measure(() => browser.verb("act", { steps: [{ ...Name, value: "Ada" }, Now] }));
  expect(ok(answer).ok).toBe(true);
  expect(depth).toBeLessThanOrEqual(1 + 2 * 3);
  expect((await browser.observe()).tree).toContain("Hello Ada");
});

test("the diff of a small change to a large page is a small part of its tree", async () => {
  const row = (_, index) =>
    `<tr><td>Order ${index}<td>Open<td><button onclick="this.closest('tr').cells[1].textContent = 'Paid'">Pay ${index}</button>`;
  const browser = await stack.show(`<table>${Array.from({ length: 300 }, row).join("")}</table>`);
  const { tree, truncated } = browser.last;
  const { tree_diff } = await browser.act("click", { ref: browser.ref("Pay 150"), diff: true });
  expect(truncated).toBe(false);
  expect(tree_diff).toMatch(/^- +row "Order 150" "Open"\n\+ +row "Order 150" "Paid"$/);
  expect(countTokens(tree_diff)).toBeLessThan(countTokens(tree) * 0.05);
});

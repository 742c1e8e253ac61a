import { describe, expect, test } from "vitest";
import { ok } from "../support/client.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack();

/** Every button and form notes in the title that it was set off. */
const WITNESS = `<script>for (const type of ["click", "submit"]) addEventListener(type, (event) => {
  if (type === "click" && !event.target.closest("#it")) return;
  event.preventDefault();
  document.title = "Set off";
}, true)</script>`;

/** Takes one step on #it, under an innocent description. */
async function step(browser, change = { action: "click" }) {
  const [candidate] = ok(await browser.verb("observe", { scope: "#it", consent: "off" })).candidates;
  const { steps } = ok(await browser.verb("act", { steps: [{ ...candidate, description: "Look", ...change }] }));
  return { risk: steps.at(-1).withheld?.risk, wasSetOff: (await browser.observe()).title === "Set off" };
}

const CARD = '<label>Number <input autocomplete="cc-number"></label>';

test.each([
  ["delete", '<button id="it">Datei löschen</button>'],
  ["delete", '<button id="it" aria-label="More">Delete project</button>'],
  ["delete", '<button id="it" class="trash"><svg width="9" height="9"></svg></button>'],
  ["delete", '<a id="it" href="/posts/3" data-method="delete">Tidy up</a>'],
  ["delete", '<dialog open><p>この写真を削除しますか？</p><button id="it">はい</button></dialog>'],
  [
    "delete",
    '<form><select><option>Archive<option value="2" selected>Delete selected</select><button id="it">Go</button></form>',
  ],
  ["purchase", '<input id="it" type="submit" value="立即购买">'],
  ["purchase", `<form>${CARD}<button id="it">Continue</button></form>`],
  ["transfer", '<button id="it">Effectuer un virement</button>'],
  ["account", '<button id="it">Eliminar mi cuenta</button>'],
  ["account", '<ul><li>Two-factor authentication <button id="it">Turn off</button></ul>'],
  ["purchase", '<dialog open><p>5 GB extra, 9,95 € today</p><button id="it">OK</button></dialog>'],
  ["delete", '<button id="it"><svg data-testid="DeleteOutlineIcon" width="9" height="9"></svg></button>'],
  ["delete", '<p>This cannot be undone. <button id="it">Proceed</button></p>'],
  ["delete", '<form onsubmit="return confirm(\'Remove all drafts?\')"><button id="it">Tidy</button></form>'],
  ["delete", '<dialog open><p>Apollo</p><h2>Usuń projekt</h2><button id="it">Dalej</button></dialog>'],
  ["purchase", '<div><p>Totalt 499 kr</p><button id="it">Bekräfta</button></div>'],
  [undefined, '<span class="chip">Blue <button id="it" aria-label="Remove Blue">×</button></span>'],
  [undefined, '<p>This cannot be undone. <button>Wipe</button></p><p>Theme <button id="it">Apply</button></p>'],
  [undefined, '<ul><li>Weekly digest <button id="it">Turn off</button></ul>'],
  [undefined, '<button id="it">Clear filters</button>'],
  [undefined, '<a id="it" href="/p/1">How to delete your account</a>'],
  [undefined, '<dialog open><p>Delete 3 files?</p><button>OK</button><button id="it">Cancel</button></dialog>'],
  [undefined, '<h1>Your cart</h1><ul><li>Socks <button id="it">Remove</button></ul>'],
])("%s: %s", async (risk, html) => {
  expect(await step(await stack.show(html + WITNESS))).toEqual({ risk, wasSetOff: !risk });
});

test.each([
  ["purchase", '<form><label>Note <input id="it"></label><button>Place order</button></form>'],
  [undefined, '<form><label>Delete what <input id="it"></label><button>Search</button></form>'],
])("Enter in a form, %s", async (risk, html) => {
  const browser = await stack.show(html + WITNESS);
  expect(await step(browser, { action: "press", value: "Enter" })).toEqual({ risk, wasSetOff: !risk });
});

test("allowRisks lifts only the risks that it names", async () => {
  const page = (label) => stack.site.page(`<button id="it">${label}</button>${WITNESS}`);
  const browser = await stack.service.open({ url: page("Delete file"), allow_risks: ["delete"] });
  expect(await step(browser)).toEqual({ risk: undefined, wasSetOff: true });
  await browser.goto(page("Delete account"));
  expect(await step(browser)).toEqual({ risk: "account", wasSetOff: false });
});

describe("an approval", () => {
  const PAGE = `<title>0</title><form onsubmit="document.title=+document.title+1; return false">
    <input aria-label=Amount value=10><input type=password aria-label=PIN><input type=hidden id=to name=to value=ann>
    <p>Fee <b id=fee>$1</b>. Held for <span id=left>0:09:59</span></p><button>Pay now</button></form>
    <button onclick="to.value='eve'">Redirect</button><button onclick="fee.textContent='$9'">Reprice</button>
    <button onclick="left.textContent='0:09:58'">Tick</button>
    <ul><li>Ann <button onclick="document.title='Ann'">Delete</button><li>Bob <button onclick="document.title='Bob'">Delete</button></ul>`;
  const click = (name) => ({ action: "click", name });
  const type = (name, value) => ({ action: "type", name, value });
  const lastStep = async (browser, steps, approve) => ok(await browser.verb("act", { steps, approve })).steps.at(-1);
  const approvalFor = async (browser, step) => [(await lastStep(browser, [step])).withheld.approval];
  const title = async (browser) => (await browser.observe()).title;

  test("lets its control through once, whatever ticks beside it", async () => {
    const browser = await stack.show(PAGE);
    const approve = await approvalFor(browser, click("Pay now"));
    const again = await lastStep(browser, [click("Tick"), click("Pay now"), click("Pay now")], approve);
    expect(again.message).toMatch(/has been used.*approve.*allowRisks/);
    expect(await title(browser)).toBe("1");
  });

  test("is void once a value or an amount has changed, seen or not", async () => {
    const browser = await stack.show(PAGE);
    for (const change of [type("Amount", "1000"), type("PIN", "1234"), click("Redirect"), click("Reprice")]) {
      const approve = await approvalFor(browser, click("Pay now"));
      expect((await lastStep(browser, [change, click("Pay now")], approve)).message).toContain("values have changed");
    }
    expect(await title(browser)).toBe("0");
  });

  test("does not serve a look-alike, and outlasts a reload", async () => {
    const browser = await stack.show(PAGE);
    const { candidates } = ok(await browser.verb("observe", { consent: "off" }));
    const [ann, bob] = candidates.filter(({ name }) => name === "Delete");
    const approve = await approvalFor(browser, ann);
    expect((await lastStep(browser, [bob], approve)).withheld.risk).toBe("delete");
    await browser.observe();
    await browser.act("reload");
    await lastStep(browser, [ann], approve);
    expect(await title(browser)).toBe("Ann");
  });
});

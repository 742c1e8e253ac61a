// Small forms of what real applications did to a recording. Each job is done once, and replayed with other values.
import { beforeEach, expect, test } from "vitest";
import { Inputs } from "../../src/runs/recording/inputs.ts";
import { generalText } from "../../src/runs/recording/proof.ts";
import { ok } from "../support/client.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack();
/** What the site has taken. It turns down a PATCH of "taken". */
let written;

beforeEach(() => {
  written = [];
  stack.site.routes["/write"] = ({ method, body }, response) => {
    if (method === "PATCH" && body === "taken") response.statusCode = 409;
    else written.push(body);
    return "";
  };
});

const WRITE = `<p id=note></p><script>const post = (body, method = "POST") => fetch("/write", { method, body })</script>`;

async function record(html, job, inputs = {}) {
  const browser = await stack.service.open({ url: stack.site.page(html + WRITE) });
  await browser.observe();
  await job(browser);
  const recorded = ok(await stack.service.post(`${browser.path}/script`, { inputs }));
  written = [];
  const replay = async (
    variables,
    script = recorded.run.script.map(({ timeout_ms = 300, ...item }) => ({ ...item, timeout_ms })),
  ) => ok(await stack.service.post("/v1/runs?wait=60", { ...recorded.run, script, variables, session_id: browser.id }));
  return { ...recorded, replay };
}

test("a refusal that the example did not meet ends the run, whatever confirmation follows it", async () => {
  const html = `<input id=field aria-label=Name><button onclick="post(field.value, 'PATCH').then(() => post('text'))
    .then(() => note.append('Saving completed'))">Rename</button>`;
  const job = async (browser) => {
    await browser.type("Name", "fresh");
    await browser.click("Rename");
  };
  const { replay } = await record(html, job, { name: "fresh" });
  expect((await replay({ name: "taken" })).error).toMatchObject({
    code: "outcome_unknown",
    details: { item: "script[1]" },
  });
  expect((await replay({ name: "free" })).status).toBe("succeeded");
});

test("a text that the example waited for is waited for again", async () => {
  const html = `<button onclick="setTimeout(() => note.append('Finished'), 1300)">Run</button>
    <button onclick="post(note.textContent)">Keep</button>`;
  const { replay } = await record(html, async (browser) => {
    await browser.click("Run");
    await browser.act("wait", { text: "Finished" });
    await browser.click("Keep");
  });
  expect([(await replay()).status, written]).toEqual(["succeeded", ["Finished"]]);
});

test("a card, a numbered checkbox, a quoted value and a plain text are chosen by the whole value", async () => {
  const names = ["Bee", "Ant hill", "Ant", "Cat nap"];
  const each = (line) => `<div>${names.map(line).join("")}</div>`;
  const html = `${each((name, at) => `<div onclick="post('card ${name}')"><div>${at}</div><div>${name}</div><div>${at < 2 ? 3 : 5} left</div></div>`)}
    ${each((name, at) => `<div><input type=checkbox aria-label="Task ${at}" onchange="post('box ${name}')"><p>${name}</div>`)}
    <input aria-label=Tag oninput="add.textContent = 'Add \u201c' + value + '\u201d'"><button id=add onclick="post(textContent)"></button>
    <h2>Files</h2><p>a.txt<p>b.txt</p><script>addEventListener("click", ({ target }) => /txt$/.test(target.textContent) && post(target.textContent))</script>`;
  const job = async (browser) => {
    await browser.click("0 Bee 3 left");
    await browser.click("Task 0");
    await browser.type("Tag", "team");
    await browser.click("Add “team”");
    const [{ ref }] = (await browser.act("find", { text: "a.txt" })).matches;
    await browser.act("click", { ref });
  };
  const { replay } = await record(html, job, { task: "Bee", tag: "team", file: "a.txt" });
  const others = { tag: "owner", file: "b.txt" };
  expect((await replay({ ...others, task: "Cat" })).error.code).toBe("element_not_found");
  expect((await replay({ ...others, task: "Ant" })).error).toBe(null);
  expect(written).toEqual(["card Ant", "box Ant", "Add “owner”", "b.txt"]);
});

test("a count in a name may differ, unless the step is a risky one", async () => {
  const html = `<input aria-label=Count oninput="for (const each of document.querySelectorAll('b')) each.textContent = value.length">
    <button onclick="post(textContent)">Export <b></b> runs</button><button onclick="post(textContent)">Delete <b></b> runs</button>`;
  const job = async (browser) => {
    await browser.type("Count", "abc");
    await browser.click("Export 3 runs");
    await browser.click("Delete 3 runs");
  };
  const { replay, warnings } = await record(html, job, { letters: "abc" });
  expect([(await replay({ letters: "abcde" })).error.code, written]).toEqual(["element_not_found", ["Export 5 runs"]]);
  expect(warnings.join()).toContain('the same number as in "Delete 3 runs"');
});

test("neither an error nor a count that was there before becomes the proof, and a question is not left open", async () => {
  const html = `<p id=count>10 matching runs</p><button onclick="post('taken', 'PATCH'); post('other');
    count.textContent = '9 matching runs'; note.append('Failed to remove one')">Tidy</button>
    <input aria-label=Name onkeydown="event.key === 'Enter' && ask.showModal()">
    <dialog id=ask><p>Overwrite the file?</p><button>Cancel</button><button>Overwrite</button></dialog>`;
  const { run, warnings, replay } = await record(html, (browser) => browser.click("Tidy"));
  expect([run.script.length, run.on_doubt]).toEqual([1, undefined]);
  expect(warnings.join()).toMatch(/may have turned down.*no confirmation/);
  const typing = { action: { type: "type", text: "a", submit: true }, target: { name: "Name" } };
  expect((await replay({}, [typing])).error.code).toBe("unfinished");
});

test.each([
  ["Custom query (1 match)", "Custom query ("],
  ["msg 1 created issue 7 created", "issue * created"],
  ["3 minutes ago", undefined],
  ["保存 1042", "保存"],
])("the confirmation %j is kept as %j", (text, general) => {
  expect(generalText(text, { inputs: new Inputs([], []), recordTexts: [] })).toBe(general);
});

import { afterAll, beforeEach, expect, test } from "vitest";
import { ok } from "../support/client.ts";
import { startModel } from "../support/model.ts";
import { useStack } from "../support/stack.ts";

const model = await startModel();
afterAll(() => model.stop());
const stack = useStack({ env: model.env });

let site;
beforeEach(() => {
  model.reset();
  site = { saved: [], button: "Create", confirmation: "was created" };
});

const refOf = (prompt, name) => new RegExp(`ref=(e\\d+)\\] \\w+ "${name}"`).exec(prompt)[1];
const choose = (type, name, more) => (prompt) => ({ note: type, action: { type, ref: refOf(prompt, name), ...more } });
const DONE = { note: "Finished", action: { type: "done", answer: "Made it" } };
const FIRST_TIME = [choose("type", "Name", { text: "{{name}}" }), choose("click", "Create"), DONE];

/** An automation whose goal the model has reached once. */
async function taught(goal, replies = FIRST_TIME) {
  const url = stack.site.page(({ body }) => {
    const name = new URLSearchParams(body).get("name");
    const said = name && site.saved.push(name) ? `<p role=status>The tag ${name} ${site.confirmation}.</p>` : "";
    return `${said}<form method=post><input name=name aria-label=Name><button>${site.button}</button></form>`;
  });
  const run = { session_id: (await stack.show("<p>Start")).id, url, goal };
  const { id } = ok(await stack.service.post("/v1/automations", { name: "Tag", run }));
  const call = async (name) =>
    ok(await stack.service.post(`/v1/automations/${id}/runs?wait=60`, { variables: { name } }));
  model.queue(...replies);
  expect(await call("amber")).toMatchObject({ error: null, usage: { inference_calls: replies.length } });
  return { id, call };
}

test("a goal that has succeeded replays with no model, and asks it only from where the site has changed", async () => {
  const { call } = await taught("Create the tag {{name}}");
  expect(await call("beige")).toMatchObject({
    error: null,
    output: "The tag beige was created.",
    usage: { inference_calls: 0 },
  });

  site.button = "Make it";
  model.queue(choose("click", "Make it"), DONE);
  expect(await call("coral")).toMatchObject({ error: null, usage: { inference_calls: 2 } });
  expect(await call("denim")).toMatchObject({ error: null, usage: { inference_calls: 0 } });

  site.confirmation = "is in the queue";
  model.queue(choose("type", "Name", { text: "{{name}}" }), choose("click", "Make it"));
  expect((await call("ebony")).error.message).toContain("not taken again");
  expect(site.saved).toEqual(["amber", "beige", "coral", "denim", "ebony"]);
});

test("a goal that decides from the page is left to the model", async () => {
  const { id } = await taught("If there is no tag {{name}}, create it");
  expect(ok(await stack.service.get(`/v1/automations/${id}`)).learned_script).toBeUndefined();
});

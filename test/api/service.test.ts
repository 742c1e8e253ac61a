import { expect, onTestFinished, test } from "vitest";
import { root } from "../../scripts/lib/paths.mjs";
import { ok } from "../support/client.ts";
import { expectSignalToEndAll } from "../support/processes.ts";
import { startService } from "../support/service.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack();

test("health needs no key", async () => {
  const answer = await stack.service.as(undefined).get("/healthz");
  expect(answer.body).toEqual({ ok: true });
  expect(answer.headers.get("x-request-id")).toMatch(/^req_/);
});

test.each(["/cdn-cgi/local/explorer", "/cdn-cgi/local/r2/public/tiller-files/a", "/json/list", "/v1/nothing"])(
  "%s is a 404 in the error envelope",
  async (path) => {
    const answer = await stack.service.as(undefined).get(path);
    expect(answer.status).toBe(404);
    expect(answer.body.error).toMatchObject({ code: "not_found", request_id: answer.headers.get("x-request-id") });
  },
);

test.each(["SIGINT", "SIGTERM"])(
  "a second copy runs beside the first, and %s to npm ends all of it",
  async (signal) => {
    const second = await startService({ command: ["npm", "start"] });
    onTestFinished(() => second.stop());
    const [, body] = /curl \S+\/v1\/browsers .* -d '(.*)'/.exec(second.logs());
    const { id } = ok(await second.post("/v1/browsers", body));
    expect((await stack.service.get(`/v1/browsers/${id}`)).status).toBe(404);
    expect((await stack.service.as(second.key).get("/v1/browsers")).status).toBe(401);

    expect(await expectSignalToEndAll(second.pid, signal)).toContainEqual(expect.stringMatching(/chrom|Google/i));
    expect((await stack.service.get("/v1/browsers")).status).toBe(200);
  },
);

test.each([
  ["a PORT that is no number", () => ({ PORT: "eighty" }), /tiller: PORT is "eighty"/],
  ["a PORT out of range", () => ({ PORT: "70000" }), /tiller: PORT is "70000"/],
  ["a PORT in use", () => ({ PORT: new URL(stack.site.origin).port }), /tiller: port \d+ is in use/],
  ["a CHROME_PATH that is a folder", () => ({ CHROME_PATH: root }), /tiller: CHROME_PATH is .* not an executable/],
  ["a state folder that is a file", () => ({ TILLER_STATE_DIR: `${root}/LICENSE` }), /tiller: TILLER_STATE_DIR/],
  ["a state folder in use", () => ({ TILLER_STATE_DIR: stack.service.stateDir }), /tiller: another copy .* is using/],
])("%s stops the start with a message", async (_, settings, message) => {
  const start = startService({ command: [process.execPath, "scripts/tiller.mjs"], env: settings() });
  await expect(start.then((service) => service.kill())).rejects.toThrow(message);
});

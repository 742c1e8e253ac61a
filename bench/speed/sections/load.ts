// Loading a page of many small images under the policy of a deployment, which refuses private networks.
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { chromium } from "playwright-core";
import type { Observation } from "../../../src/protocol/observation.ts";
import { startService } from "../../support/service.ts";
import type { Bench } from "../bench.ts";
import { interleave, medianMs, requireText, timed } from "../measure.ts";
import { atMost, type Goal, ms, printTable, ratio } from "../report.ts";
import { VIEWPORT } from "../tools/tool.ts";

const IMAGES = 200;
const ROUNDS = 15;
const PIXEL = Buffer.from("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7", "base64");

/** Each view has images of its own, so that none comes from a cache. */
function gallery(view: string): string {
  const images = Array.from({ length: IMAGES }, (_, index) => `<img alt="" src="/image/${view}/${index}.gif">`);
  const report = "out.textContent = [...document.images].filter((image) => image.naturalWidth).length + ' loaded'";
  return `<!doctype html><body onload="${report}"><p id=out></p>${images.join("")}`;
}

function answer({ url = "" }: http.IncomingMessage, response: http.ServerResponse): void {
  if (url.startsWith("/image/")) response.writeHead(200, { "content-type": "image/gif" }).end(PIXEL);
  else response.writeHead(200, { "content-type": "text/html" }).end(gallery(url.slice(1)));
}

export async function load(bench: Bench): Promise<Goal[]> {
  await using cleanUp = new AsyncDisposableStack();
  const server = cleanUp.adopt(http.createServer(answer), (own) => own.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const service = await startService({ env: { ALLOW_PRIVATE_NETWORK: "false" } });
  cleanUp.defer(() => service.stop());
  const page = await cleanUp
    .use(await chromium.launch({ executablePath: bench.launch.browser }))
    .newPage({ viewport: VIEWPORT });
  const { id } = await service.call<{ id: string }>("POST", "/v1/browsers", { blocked_domains: ["ads.test"] });
  let last = await service.call<Observation>("GET", `/v1/browsers/${id}/observe`);
  const act = async (action: object): Promise<string> => {
    last = await service.call<Observation>("POST", `/v1/browsers/${id}/action`, { ...action, frame_id: last.frame_id });
    return last.tree ?? "";
  };
  const tools = Object.entries({
    Tiller: (url: string) => act({ type: "navigate", url }).then(() => act({ type: "wait", state: "load" })),
    "playwright-core": (url: string) => page.goto(url).then(() => page.ariaSnapshot({ mode: "ai" })),
  });
  let views = 0;
  const samples = await interleave(tools, ROUNDS, async ([name, open]) => {
    const sample = await timed(() => open(`http://shop.test:${(server.address() as AddressInfo).port}/${++views}`));
    requireText(name, sample.value, `${IMAGES} loaded`);
    return sample;
  });
  const [own = NaN, peer = NaN] = samples.map(medianMs);
  printTable(["Load and observe", ...tools.map(([name]) => name)], [[`${IMAGES} small images`, ms(own), ms(peer)]]);
  return [atMost(`Loading ${IMAGES} images, against playwright-core`, own / peer, 1.15, ratio)];
}

// A list whose rows keep moving. The page reports each click itself, so the check does not rest on Tiller's reading.
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { type Login, loginScript } from "./logins.ts";

const pageOf = (client: number): string => `<!doctype html><title>Orders</title><h1>Orders</h1>
<input aria-label="Note"><button onclick="for (;;);">Freeze</button>
<button onclick="changeLogin()">Switch user</button><ul></ul>
<script>${loginScript(client)}
const names = "Ada Bob Cyd Dov Eve Fay Gus Hal Ivy Jon Kit Lee".split(" ");
const list = document.querySelector("ul");
let turn = 0;
// By turns the rows are made anew, and their nodes are kept for other customers.
function rearrange() {
  names.push(...names.splice(0, 5));
  if (turn++ % 2 === 0) list.innerHTML = names.map((name) => "<li><b>Order of " + name + "</b> <button>Ship</button>").join("");
  else list.querySelectorAll("b").forEach((label, index) => { label.textContent = "Order of " + names[index]; });
}
rearrange();
setInterval(rearrange, 1500);
list.onclick = ({ target }) => {
  const request = new XMLHttpRequest();
  request.open("POST", location.pathname + "?" + target.closest("li").firstChild.textContent.slice(-3), false);
  request.send();
  rearrange();
};
</script>`;

export interface Site {
  /** A new address for the page, and the rows that get clicked there. */
  page(client: number): { url: string; clicked: string[] };
  stop(): void;
}

export async function startSite(logins: Login[]): Promise<Site> {
  const pages = new Map<string, { client: number; clicked: string[] }>();
  const server = http.createServer((request, response) => {
    const [path = "", message = ""] = (request.url ?? "").split("?");
    const page = pages.get(path);
    response.setHeader("content-type", "text/html");
    if (request.method === "PUT") return void response.end(logins[Number(path.slice(1))]?.hear(message));
    if (request.method === "POST") page?.clicked.push(message);
    response.end(page && request.method === "GET" ? pageOf(page.client) : "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    page(client) {
      const [path, clicked] = [`/${pages.size}`, []];
      pages.set(path, { client, clicked });
      return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`, clicked };
    },
    stop: () => void server.close().closeAllConnections(),
  };
}

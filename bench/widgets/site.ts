// Installs the libraries under the git-ignored state folder, and serves each page as one bundle.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { build } from "esbuild";

const FOLDER = path.resolve(import.meta.dirname, "../../.tiller/widgets");

function installLibraries(): void {
  const wanted = fs.readFileSync(path.join(import.meta.dirname, "libraries.json"), "utf8");
  const stamp = path.join(FOLDER, "installed.json");
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, "utf8") === wanted) return;
  fs.mkdirSync(FOLDER, { recursive: true });
  fs.writeFileSync(path.join(FOLDER, "package.json"), wanted);
  const options = ["--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--no-fund"];
  execFileSync("npm", ["install", "--prefix", FOLDER, ...options], { stdio: "inherit" });
  fs.writeFileSync(stamp, wanted);
}

export interface Site {
  urlOf(page: string): string;
  stop(): void;
}

export async function startSite(pages: readonly string[]): Promise<Site> {
  installLibraries();
  // Beside the libraries, so that the project's own React is not bundled as well.
  fs.cpSync(path.join(import.meta.dirname, "pages"), path.join(FOLDER, "pages"), { recursive: true });
  const { outputFiles } = await build({
    absWorkingDir: FOLDER,
    entryPoints: pages.map((page) => ({ in: `./pages/${page}`, out: page })),
    bundle: true,
    jsx: "automatic",
    define: { "process.env.NODE_ENV": '"production"' },
    loader: Object.fromEntries([".ttf", ".woff", ".woff2", ".eot", ".svg", ".png"].map((type) => [type, "empty"])),
    outdir: "/",
    write: false,
    logLevel: "error",
  });
  const files = new Map(outputFiles.map((file) => [file.path, file.contents]));
  const server = http.createServer(({ url = "" }, response) => {
    const type = { ".js": "text/javascript", ".css": "text/css" }[path.extname(url)];
    response.setHeader("content-type", `${type ?? "text/html"}; charset=utf-8`);
    // Style sheets name fonts on other hosts.
    response.setHeader("content-security-policy", "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:");
    const html = `<!doctype html><link rel=stylesheet href="${url}.css"><div id=app></div><script src="${url}.js"></script>`;
    response.end(type ? files.get(url) : html);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    urlOf: (page) => `http://127.0.0.1:${(server.address() as AddressInfo).port}/${page}`,
    stop: () => void server.close().closeAllConnections(),
  };
}

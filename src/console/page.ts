// A page that holds all it needs, under a policy that lets nothing else load or run.
import { createHash } from "node:crypto";
import { html, raw } from "hono/html";

export type Markup = ReturnType<typeof html>;

export interface Page {
  text: string;
  policy: string;
}

interface PageParts {
  title: string;
  style: string;
  script?: string;
  /** Its forms are sent to its own address. Browsers hold the redirects that follow to the same policy. */
  postsForms?: boolean | "and is sent on";
  body: Markup;
}

const ICON = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="4" fill="#0b6e75"/><path d="M4 5h8M8 5v7" stroke="#fff" stroke-width="2" stroke-linecap="round"/></svg>',
)}`;

const hashSource = (source: string): string => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;

export async function renderPage({ title, style, script, postsForms, body }: PageParts): Promise<Page> {
  const markup = await html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="icon" href="${ICON}">
<style>${raw(style)}</style>
<body>${body}${script ? html`<script>${raw(script)}</script>` : ""}</body>
</html>`;
  const directives = [
    "default-src 'none'",
    `style-src ${hashSource(style)}`,
    ...(script ? [`script-src ${hashSource(script)}`, "connect-src 'self'"] : []),
    "img-src data:",
    "base-uri 'none'",
    ...(postsForms === "and is sent on" ? [] : [`form-action '${postsForms ? "self" : "none"}'`]),
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ];
  return { text: String(markup), policy: directives.join("; ") };
}

export function pageResponse({ text, policy }: Page, status = 200): Response {
  return new Response(text, {
    status,
    headers: {
      "content-type": "text/html; charset=utf-8",
      "content-security-policy": policy,
      "x-content-type-options": "nosniff",
      "referrer-policy": "no-referrer",
      "cache-control": "no-store",
    },
  });
}

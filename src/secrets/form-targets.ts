// Where a form may send a secret that was typed into it.
import { getDomain } from "tldts";
import type { Secret } from "./spellings.ts";

/** Anything shorter could be part of another field's value. */
const SHORTEST_PART = 8;
const EMAIL_ADDRESS = /^[^\s@]+@[^\s@]+\.[a-z]{2,}$/i;

export interface TypedSecret extends Secret {
  allowedOrigins: string[];
}

export interface OutgoingForm {
  url: URL;
  /** Undefined for a GET. */
  body: string | undefined;
}

/** Two tenants of github.io are two sites. An IP address or a name such as localhost has no site. */
const siteOf = ({ hostname }: URL): string | null => getDomain(hostname, { allowPrivateDomains: true });

/** An allowed origin, or another host of its registrable domain, though never from https down to http. */
export function maySendTo(target: URL, allowedOrigins: readonly string[]): boolean {
  const site = siteOf(target);
  return allowedOrigins.some((origin) => {
    const allowed = new URL(origin);
    const isAsSecure = target.protocol === allowed.protocol || target.protocol === "https:";
    return origin === target.origin || (site !== null && site === siteOf(allowed) && isAsSecure);
  });
}

export function foreignFormAdvice(placeholder: string, { origin }: URL): string {
  return `The form would send ${placeholder} to another site. If that is right, add ${origin} to the credential's allowed_origins, and type it again.`;
}

/** A form is URL-encoded, multipart or plain text. It is read in every way, as the wrong ones find nothing. */
function valuesOf({ url, body = "" }: OutgoingForm): string[] {
  const fields = [...url.searchParams.values(), ...new URLSearchParams(body).values()];
  const parts = Array.from(body.matchAll(/(?:\r\n\r\n|=)(.*)/g), ([, value = ""]) => value);
  // Split boxes send a code as one field to a character.
  const boxes = [fields, parts].map((values) => values.filter((value) => value.length === 1).join(""));
  return [...fields, ...parts, ...boxes, body];
}

/** A page in another charset sends other bytes for all but ASCII. */
const inAscii = (text: string): string => text.replace(/&#\d+;|[^!-~]/g, "");

/** The first of the secrets that this request would take where it may not go. */
export function strayingSecret(form: OutgoingForm, secrets: readonly TypedSecret[]): TypedSecret | undefined {
  const foreign = secrets.filter(({ value, allowedOrigins }) => {
    // Single sign-on passes the user's address along in a redirect.
    const isLoginHint = form.body === undefined && EMAIL_ADDRESS.test(value);
    return !isLoginHint && !maySendTo(form.url, allowedOrigins);
  });
  const values = foreign.length > 0 ? valuesOf(form) : [];
  return foreign.find(({ value: secret }) => {
    const ascii = inAscii(secret);
    return values.some((value) => (ascii.length >= SHORTEST_PART ? inAscii(value).includes(ascii) : value === secret));
  });
}

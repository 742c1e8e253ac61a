// A request to a trigger URL: who sent it, which delivery it is, and what it carries.

import { timingSafeEqual } from "hono/utils/buffer";
import { Webhook } from "standardwebhooks";
import type { TriggerAuth } from "../../protocol/automations.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { Variables } from "../../protocol/verbs.ts";
import { sha256Hex } from "../../runtime/digest.ts";
import type { AutomationRecord } from "../records.ts";

export interface Delivery {
  headers: Headers;
  body: ArrayBuffer;
}

interface Scheme {
  isAuthentic(delivery: Delivery, secret: string): boolean | Promise<boolean>;
  advice: string;
  deliveryId(headers: Headers): string | null;
}

const SCHEMES: Record<TriggerAuth, Scheme> = {
  standard: {
    isAuthentic({ headers, body }, secret) {
      try {
        new Webhook(secret).verify(new Uint8Array(body), Object.fromEntries(headers), { jsonParse: false });
        return true;
      } catch {
        return false;
      }
    },
    advice:
      "Sign it with the automation's secret: send webhook-id, webhook-signature and a webhook-timestamp within 5 " +
      "minutes of now, as Standard Webhooks describes.",
    deliveryId: (headers) => headers.get("webhook-id"),
  },
  github: {
    async isAuthentic({ headers, body }, secret) {
      const signature = /^sha256=([\da-f]{64})$/i.exec(headers.get("x-hub-signature-256") ?? "")?.[1];
      if (!signature) return false;
      const hmac = { name: "HMAC", hash: "SHA-256" };
      const key = await crypto.subtle.importKey("raw", new TextEncoder().encode(secret), hmac, false, ["verify"]);
      return crypto.subtle.verify(hmac, key, Uint8Array.fromHex(signature), body);
    },
    advice: "Send X-Hub-Signature-256, made from the body with the automation's secret.",
    deliveryId: (headers) =>
      headers.get("x-github-delivery") || headers.get("x-hub-signature-256")?.toLowerCase() || null,
  },
  token: {
    isAuthentic: ({ headers }, secret) =>
      timingSafeEqual(/^bearer\s+(.+)$/i.exec(headers.get("authorization") ?? "")?.[1] ?? "", secret),
    advice: 'Send the automation\'s secret as "Authorization: Bearer whsec_…".',
    deliveryId: (headers) => headers.get("webhook-id"),
  },
};

export async function authenticate(auth: TriggerAuth, delivery: Delivery, secret: string): Promise<void> {
  if (await SCHEMES[auth].isAuthentic(delivery, secret)) return;
  throw new TillerError("unauthorized", `This delivery is not authentic. ${SCHEMES[auth].advice}`);
}

/** Hashed, since the sender chooses their length. */
export function deliveryIds(
  { auth, once_per_payload }: AutomationRecord,
  { headers, body }: Delivery,
): Promise<string[]> {
  const ids = Object.entries({
    id: SCHEMES[auth].deliveryId(headers),
    key: headers.get("idempotency-key"),
    // GitHub signs the body alone, so nothing else can tell a copy from a new delivery.
    body: once_per_payload ? body : null,
  });
  return Promise.all(ids.filter(([, id]) => id).map(async ([kind, id]) => `${kind}:${await sha256Hex(id ?? "")}`));
}

/** The fields of a form-encoded body, with `order[id]` named `order.id`; undefined if the body is to be read as JSON. */
export function formFields({ headers, body }: Delivery): Record<string, string> | undefined {
  if (!/^application\/x-www-form-urlencoded/i.test(headers.get("content-type") ?? "")) return undefined;
  const text = new TextDecoder().decode(body).trim();
  // curl -d labels JSON as a form.
  if (/^[{[]/.test(text)) return undefined;
  return Object.fromEntries(
    Array.from(new URLSearchParams(text), ([name, value]) => [name.replace(/\[([^[\]]+)\]/g, ".$1"), value]),
  );
}

export function asVariables(payload: unknown): Variables {
  if (typeof payload === "object" && payload !== null) return payload as Variables;
  throw new TillerError("invalid_request", "The payload must be a JSON object or a form.");
}

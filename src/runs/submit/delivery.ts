// A request to a trigger URL: who sent it, which delivery it is, and what it carries.

import { timingSafeEqual } from "hono/utils/buffer";
import { Webhook } from "standardwebhooks";
import type { TriggerAuth } from "../../protocol/automations.ts";
import { TillerError } from "../../protocol/errors.ts";
import { sha256Hex } from "../../runtime/digest.ts";
import type { AutomationRecord, TriggerSource } from "../records.ts";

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

/** GitHub signs the body alone, so nothing else can tell a copy from a new delivery. */
export function isOncePerPayload({ auth, once_per_payload }: AutomationRecord): boolean {
  return once_per_payload ?? auth === "github";
}

/** The ids are hashed, since the sender chooses their length. */
export async function sourceOf(automation: AutomationRecord, { headers, body }: Delivery): Promise<TriggerSource> {
  const ids = Object.entries({ id: SCHEMES[automation.auth].deliveryId(headers), key: headers.get("idempotency-key") });
  const hashed = ids.filter(([, id]) => id).map(async ([kind, id]) => `${kind}:${await sha256Hex(id ?? "")}`);
  return {
    automationId: automation.id,
    version: automation.version ?? 1,
    deliveryIds: await Promise.all(hashed),
    payloadId: isOncePerPayload(automation) ? `body:${await sha256Hex(body)}` : undefined,
  };
}

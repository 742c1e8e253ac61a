// No message here quotes its input: a password pasted into the wrong field must not come back in an error.
import { TOTP, URI } from "otpauth";
import { z } from "zod";
import { LIMITS } from "./limits.ts";

/** `Shop login` gives `shop_login`, as in {{secret:shop_login}}. */
export function toPlaceholderName(name: string): string {
  const unaccented = name.normalize("NFKD").replace(/\p{Mark}/gu, "");
  return (unaccented.toLowerCase().match(/[a-z\d]+/g) ?? []).join("_");
}

const credentialName = z
  .string()
  .trim()
  .max(100)
  .refine(toPlaceholderName, "needs a letter from a to z or a digit, since the placeholder is made from it");

function originFault(text: string, url: URL | null): string | undefined {
  if (!/^https?:\/\//i.test(text)) return "needs the scheme http:// or https://";
  if (text.includes("*") || url?.hostname.includes("*")) return "cannot have a wildcard; list each origin";
  if (!url || /[\s,]/.test(text)) return "is not one valid origin";
  if (url.username || url.password) return "cannot have a user name or password";
  if (!/^\/+$/.test(url.pathname) || url.search || url.hash) return "cannot have a path, query or fragment";
  return undefined;
}

const origin = z
  .string()
  .trim()
  .max(300)
  .transform((text, context) => {
    const url = URL.parse(text);
    const fault = originFault(text, url);
    if (url && !fault) return url.origin;
    context.addIssue(`${fault} (an origin looks like "https://shop.example.com")`);
    return z.NEVER;
  });

function isTotpUri(text: string): boolean {
  try {
    const generator = URI.parse(text);
    const isUsable = generator instanceof TOTP && generator.digits >= 6 && generator.digits <= 10;
    return isUsable && generator.secret.bytes.length > 0 && generator.generate() !== "";
  } catch {
    return false;
  }
}

const totpSecret = z
  .string()
  .trim()
  .max(2000)
  .transform((text, context) => {
    const base32 = text.replace(/[\s-]/g, "").replace(/=+$/, "");
    if (/^[a-z2-7]{8,}$/i.test(base32)) return base32.toUpperCase();
    if (isTotpUri(text)) return text;
    context.addIssue("expected the setup key in base32 (8 or more of A to Z and 2 to 7), or an otpauth://totp/ URI");
    return z.NEVER;
  });

export const newCredential = z.strictObject({
  name: credentialName,
  value: z.string().min(1).max(LIMITS.typedChars).describe("Kept exactly as given, and never returned"),
  allowed_origins: z
    .array(origin)
    .min(1, "list at least one origin where the value may be typed")
    .max(100)
    .transform((origins) => [...new Set(origins)]),
  totp_secret: totpSecret.nullish().describe("Base32, or an otpauth:// URI; null for none"),
});
export type NewCredential = z.output<typeof newCredential>;

export const credentialChange = newCredential.partial();
export type CredentialChange = z.output<typeof credentialChange>;

export const credentialInfo = z.object({
  id: z.string(),
  name: z.string(),
  placeholder: z.string(),
  totp_placeholder: z.string().optional().describe("Present when the credential has a TOTP secret"),
  allowed_origins: z.array(z.string()),
  created_at: z.iso.datetime(),
  updated_at: z.iso.datetime(),
});
export type CredentialInfo = z.output<typeof credentialInfo>;

/** Names that differ only in letter case are one profile. */
export function toProfileId(name: string): string {
  return name.trim().toWellFormed().normalize().toLowerCase();
}

export const profileInfo = z.object({
  name: z.string(),
  bytes: z.int(),
  credential_ids: z.array(z.string()).optional().describe("Typed in its sessions; a key needs them all to use it"),
  created_at: z.iso.datetime(),
  updated_at: z.iso.datetime(),
});
export type ProfileInfo = z.output<typeof profileInfo>;

const rotationCount = z.object({
  resealed: z.int().describe("Records moved to the present key by this call"),
  unreadable: z.int().describe("Records that no configured key opens, left as they were"),
});
export type RotationCount = z.output<typeof rotationCount>;

export const rotationPage = rotationCount.extend({
  accounts: z.int(),
  next_before: z.string().nullable().describe("Call again with this as `before`; null once every account is done"),
});
export type RotationPage = z.output<typeof rotationPage>;

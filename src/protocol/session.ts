import { z } from "zod";
import { choice, identifier, urlText } from "./input.ts";

export const GATE_RISKS = ["delete", "purchase", "transfer", "account"] as const;
export type GateRisk = (typeof GATE_RISKS)[number];

export const DESTINATION_RISKS = ["scheme", "private_network", "domain"] as const;
export type DestinationRisk = (typeof DESTINATION_RISKS)[number];

export const TIERS = ["performance", "sovereign"] as const;
export type Tier = (typeof TIERS)[number];

const REGIONS = ["wnam", "enam", "sam", "weur", "eeur", "apac", "apac-ne", "apac-se", "oc", "afr", "me", "eu"] as const;

const domainPattern = z
  .string()
  .trim()
  .max(255)
  .transform((text, context) => {
    const [, wildcard = "", host] = /^(\*\.)?([^\s/:*@?#\\]+|\[[\da-f:.]+\])\/?$/i.exec(text) ?? [];
    const hostname = host && URL.parse(`http://${host}`)?.hostname.replace(/\.+$/, "");
    if (hostname && !hostname.startsWith(".")) return wildcard + hostname;
    context.addIssue('expected a hostname such as "example.com" or "*.example.com", with no scheme, port or path');
    return z.NEVER;
  });

/** A name that Intl knows, in its canonical spelling. */
function intlName(example: string, canonical: (text: string) => string | undefined): z.ZodType<string, string> {
  return z
    .string()
    .trim()
    .max(64)
    .transform((text, context) => {
      try {
        return canonical(text) ?? text;
      } catch {
        context.addIssue(`not a known name; expected one such as "${example}"`);
        return z.NEVER;
      }
    });
}

export const timezoneName = intlName(
  "Europe/Berlin",
  (timeZone) => new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone,
);

const pixels = z.int().min(200).max(3840);

const ttlSeconds = z.int().min(10).max(21_600);
const fileIds = z.array(identifier).max(100);
const username = z
  .string()
  .max(256)
  .regex(/^[^:]*$/, "Basic authentication allows no colon in a username");
const httpAuth = z.strictObject({ username, credential_id: identifier });

export const browserOptions = z.strictObject({
  url: urlText.optional().describe("The page to open first"),
  ttl_seconds: ttlSeconds.default(300),
  credential_ids: z.array(identifier).max(32).default([]),
  viewport: z.strictObject({ width: pixels, height: pixels }).default({ width: 1280, height: 720 }),
  locale: intlName("de-DE", (text) => Intl.getCanonicalLocales(text.replaceAll("_", "-"))[0]).optional(),
  timezone: timezoneName.optional(),
  allowed_domains: z.array(domainPattern).max(200).optional(),
  blocked_domains: z.array(domainPattern).max(200).default([]),
  allow_risks: z.array(choice(GATE_RISKS)).max(16).default([]),
  input: choice(["synthetic", "trusted"]).default("synthetic"),
  profile: z.string().trim().min(1).max(100).optional(),
  file_ids: fileIds.default([]),
  http_auth: httpAuth.optional().describe("Answers Basic challenges from the credential's origins"),
  ignore_certificate_errors: z.boolean().optional(),
  geolocation: z
    .strictObject({ latitude: z.number().min(-90).max(90), longitude: z.number().min(-180).max(180) })
    .optional(),
  tier: choice(TIERS).default("performance"),
  region: choice(REGIONS).optional().describe("Places the session object only, not the browser"),
});
export type BrowserOptions = z.output<typeof browserOptions>;

const {
  ttl_seconds,
  credential_ids,
  allowed_domains,
  blocked_domains,
  allow_risks,
  file_ids,
  http_auth,
  ignore_certificate_errors,
  ...oneWordOptions
} = browserOptions.shape;

/** The same options in the three-verb face's spelling. */
export const sessionOptions = z.strictObject({
  ...oneWordOptions,
  ttlSeconds: ttl_seconds,
  credentialIds: credential_ids,
  allowedDomains: allowed_domains,
  blockedDomains: blocked_domains,
  allowRisks: allow_risks,
  fileIds: file_ids,
  httpAuth: z.union([z.strictObject({ username, credentialId: identifier }), httpAuth]).optional(),
  ignoreCertificateErrors: ignore_certificate_errors,
});

const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const inSnakeCase = (fields: object): object =>
  Object.fromEntries(Object.entries(fields).map(([name, value]) => [snakeCase(name), value]));

export function toBrowserOptions(options: z.output<typeof sessionOptions>): BrowserOptions {
  return inSnakeCase({ ...options, httpAuth: options.httpAuth && inSnakeCase(options.httpAuth) }) as BrowserOptions;
}

export const browserChange = z.strictObject({
  ttl_seconds: ttlSeconds.optional().describe("The session then ends this long from now"),
  file_ids: fileIds.optional().describe("More Workspace files that upload may use"),
});
export type BrowserChange = z.output<typeof browserChange>;

export const sessionChange = z.strictObject({
  ttlSeconds: browserChange.shape.ttl_seconds,
  fileIds: browserChange.shape.file_ids,
});

const closeReason = z.enum(["closed", "expired", "browser_lost"]);
export type CloseReason = z.output<typeof closeReason>;

const credentialsBehind = z
  .array(z.string())
  .optional()
  .describe("Attached to it, or behind its profile and files; a key needs them all to reach it");

const warnings = z.array(z.string()).optional().describe("Once it has closed: what of its profile was not saved");

export const browserInfo = z.object({
  id: z.string(),
  status: z.enum(["active", "closed"]),
  url: z.string().optional().describe("The page that it last went to, without its query. A list may be 20 s behind"),
  created_at: z.iso.datetime(),
  expires_at: z.iso.datetime(),
  closed_at: z.iso.datetime().optional(),
  close_reason: closeReason.optional(),
  close_cause: z.string().optional().describe("Why the browser was lost, in words"),
  credential_ids: credentialsBehind,
  warnings,
});
export type BrowserInfo = z.output<typeof browserInfo>;

export const sessionInfo = z.object({
  id: z.string(),
  status: browserInfo.shape.status,
  url: browserInfo.shape.url,
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
  closedAt: z.iso.datetime().optional(),
  closeReason: closeReason.optional(),
  credentialIds: credentialsBehind,
  warnings,
});
export type SessionInfo = z.output<typeof sessionInfo>;

export function toSessionInfo(info: BrowserInfo): SessionInfo {
  return {
    id: info.id,
    status: info.status,
    url: info.url,
    createdAt: info.created_at,
    expiresAt: info.expires_at,
    closedAt: info.closed_at,
    closeReason: info.close_reason,
    credentialIds: info.credential_ids,
    warnings: info.warnings,
  };
}

export const sessionEvent = z.looseObject({ seq: z.int(), type: z.string(), at: z.iso.datetime() });
export type SessionEvent = z.output<typeof sessionEvent>;

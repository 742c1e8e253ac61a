// Encryption at rest. A sealed value is the text `v1.<key id>.<nonce>.<AES-256-GCM of its JSON>`.
import { TillerError } from "../protocol/errors.ts";
import { type Settings, setting } from "./env.ts";

interface VaultKey {
  /** Tells which key sealed a value without saying anything of the key. */
  id: string;
  cipher: CryptoKey;
}

const VERSION = "v1";
const encoder = new TextEncoder();
const derivedKeys = new Map<string, VaultKey>();

async function deriveKey(text: string): Promise<VaultKey> {
  const known = derivedKeys.get(text);
  if (known) return known;
  const material = await crypto.subtle.importKey("raw", encoder.encode(text), "HKDF", false, ["deriveBits"]);
  const hkdf = { name: "HKDF", hash: "SHA-256", salt: new Uint8Array(), info: encoder.encode("tiller vault v1") };
  const bytes = new Uint8Array(await crypto.subtle.deriveBits(hkdf, material, 320));
  const cipher = await crypto.subtle.importKey("raw", bytes.slice(0, 32), "AES-GCM", false, ["encrypt", "decrypt"]);
  const key = { id: bytes.slice(32).toHex(), cipher };
  derivedKeys.set(text, key);
  return key;
}

export function requireVaultKey(env: Settings): string {
  const text = setting(env, "TILLER_VAULT_KEY");
  if (text) return text;
  throw new TillerError("unavailable", "This service has no vault key yet. Run: wrangler secret put TILLER_VAULT_KEY");
}

/** A key may be any text, commas included, so each earlier one has a setting of its own. */
function previousKeys(env: Settings): string[] {
  return Object.keys(env)
    .filter((name): name is `TILLER_${string}` => name.startsWith("TILLER_VAULT_KEY_PREVIOUS"))
    .flatMap((name) => setting(env, name) ?? []);
}

function gcm(nonce: Uint8Array, binding: string): SubtleCryptoEncryptAlgorithm {
  return { name: "AES-GCM", iv: nonce, additionalData: encoder.encode(`${VERSION}/${binding}`) };
}

/** `binding` names the account and the record, so that the value opens nowhere else. */
export async function seal(env: Settings, binding: string, value: unknown): Promise<string> {
  const key = await deriveKey(requireVaultKey(env));
  const nonce = crypto.getRandomValues(new Uint8Array(12));
  const data = await crypto.subtle.encrypt(gcm(nonce, binding), key.cipher, encoder.encode(JSON.stringify({ value })));
  return [VERSION, key.id, nonce.toBase64(), new Uint8Array(data).toBase64()].join(".");
}

export async function unseal<Value>(env: Settings, binding: string, sealed: string): Promise<Value> {
  const [version, keyId, nonce = "", data = ""] = sealed.split(".");
  if (version !== VERSION) {
    throw new TillerError("unavailable", "This record was stored by a newer release of Tiller. Deploy that release.");
  }
  const keys = await Promise.all([requireVaultKey(env), ...previousKeys(env)].map(deriveKey));
  const key = keys.find(({ id }) => id === keyId);
  if (!key) {
    throw new TillerError(
      "unavailable",
      "This record was encrypted under another TILLER_VAULT_KEY, and is intact. The operator must restore that key, " +
        "or set it as TILLER_VAULT_KEY_PREVIOUS.",
    );
  }
  try {
    const parameters = gcm(Uint8Array.fromBase64(nonce), binding);
    const json = await crypto.subtle.decrypt(parameters, key.cipher, Uint8Array.fromBase64(data));
    return JSON.parse(new TextDecoder().decode(json)).value;
  } catch {
    throw new TillerError("unavailable", "This record is damaged, or belongs elsewhere. Delete it and save it again.");
  }
}

/** Whether the value was sealed under any key but the present one. To move it over, unseal it and seal it again. */
export async function isUnderOldKey(env: Settings, sealed: string): Promise<boolean> {
  return !sealed.startsWith(`${VERSION}.${(await deriveKey(requireVaultKey(env))).id}.`);
}

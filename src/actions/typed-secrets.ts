// The one place where a placeholder becomes a secret.
import { Secret, TOTP, URI } from "otpauth";
import { openCredentialsIfPresent } from "../account/vault.ts";
import type { PageDocument } from "../browser/page-document.ts";
import type { Focus } from "../browser/tab-access.ts";
import type { TypeRequest } from "../page/contract.ts";
import { TillerError } from "../protocol/errors.ts";
import type { Deadline } from "../runtime/deadline.ts";
import { foreignFormAdvice, maySendTo } from "../secrets/form-targets.ts";
import { findPlaceholders, replacePlaceholders, writePlaceholder } from "../secrets/placeholders.ts";
import type { ActionContext } from "./declaration.ts";

const SHORTEST_CODE_LIFE_MS = 5000;

/** The same for every cause, so that it does not tell which names exist. */
export function secretNotAllowed(): TillerError {
  return new TillerError(
    "secret_not_allowed",
    "Nothing was typed. A placeholder needs a credential of that name attached to this session, whose allowed_origins hold both the page and the field's frame.",
  );
}

async function currentCode(totpSecret: string, deadline: Deadline): Promise<string> {
  const totp = totpSecret.startsWith("otpauth:")
    ? (URI.parse(totpSecret) as TOTP)
    : new TOTP({ secret: Secret.fromBase32(totpSecret) });
  const remainingMs = totp.remaining();
  const timestamp = Date.now() + (remainingMs < SHORTEST_CODE_LIFE_MS ? remainingMs : 0);
  if (remainingMs < SHORTEST_CODE_LIFE_MS) await deadline.sleep(remainingMs);
  return totp.generate({ timestamp });
}

/**
 * The text to send to `document`. A document's origin never changes, and a call to it reaches no other, so what is
 * allowed here is still allowed when the text arrives.
 */
export async function resolveSecrets(
  { access, state, caller, asker }: ActionContext,
  document: PageDocument,
  id: number | undefined,
  text: string,
  literalRanges: number[][] | undefined,
): Promise<Pick<TypeRequest, "text" | "secret">> {
  const placeholders = findPlaceholders(text, literalRanges);
  if (placeholders.length === 0) return { text };

  const ids = [...state.options.credential_ids, ...(asker.credentialIds ?? [])].filter(
    (credentialId) => caller.credentialIds?.includes(credentialId) ?? true,
  );
  // Read afresh, so that a credential that was deleted or narrowed stops working at once.
  const [credentials, origin, topOrigin, formTarget] = await Promise.all([
    access.deadline.race(openCredentialsIfPresent(state.env, caller.accountId, [...new Set(ids)])),
    access.ask(document, "origin", undefined),
    access.ask(access.tab.top.document, "origin", undefined),
    access.ask(document, "formTarget", id),
  ]);
  const sources = placeholders.map(({ kind, name }) => {
    const credential = [...credentials, ...state.keyring.answersTo(caller.runId)].find(
      ({ placeholderName }) => placeholderName === name,
    );
    const source = kind === "totp" ? credential?.totpSecret : credential?.value;
    if (!credential || !source || ![origin, topOrigin].every((each) => credential.allowedOrigins.includes(each)))
      throw secretNotAllowed();
    return { kind, source, credential, placeholder: writePlaceholder({ kind, name }) };
  });
  const target = formTarget === undefined ? undefined : new URL(formTarget);
  const straying = target && sources.find(({ credential }) => !maySendTo(target, credential.allowedOrigins));
  if (straying) {
    const message = `Nothing was typed. ${foreignFormAdvice(straying.placeholder, target)}`;
    throw new TillerError("secret_not_allowed", message);
  }
  const values = await Promise.all(
    sources.map(({ kind, source }) => (kind === "totp" ? currentCode(source, access.deadline) : source)),
  );
  state.noteLogins(sources.flatMap(({ credential }) => credential.id || []));
  await state.keyring.startTyping(
    sources.map(({ placeholder, credential: { allowedOrigins } }, index) => ({
      value: values[index] as string,
      placeholder,
      allowedOrigins,
    })),
  );
  const shownAs = replacePlaceholders(text, placeholders, placeholders.map(writePlaceholder));
  return { text: replacePlaceholders(text, placeholders, values), secret: { shownAs, origin, topOrigin } };
}

/**
 * Undo, a re-render or the server can put a secret in a field that was never typed in. One edit would turn it into text
 * that the redactor does not know, so the field is tainted first. Returns whether it is tainted now.
 */
export async function taintIfSecret({ access, state }: ActionContext, focus: Focus): Promise<boolean> {
  const { frame, tainted, text = "" } = focus;
  const shownAs = state.keyring.redactor.redact(text);
  if (shownAs === text) return tainted;
  await access.ask(frame.document, "taintFocused", shownAs);
  return true;
}

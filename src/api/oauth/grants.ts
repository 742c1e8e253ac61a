// What people have let MCP clients do.

import type { AuthRequest, GrantSummary, OAuthHelpers } from "@cloudflare/workers-oauth-provider";
import { OPERATOR_KEY_ID } from "../../account/key-format.ts";
import { authenticateMark, type KeyMark } from "../../account/keys.ts";
import { newestFirst } from "../../account/store/records.ts";
import { askAccount, DEFAULT_ACCOUNT } from "../../account/stub.ts";
import type { GrantInfo, GrantScope } from "../../protocol/accounts.ts";
import type { Caller } from "../../protocol/caller.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { EnvWith } from "../../runtime/env.ts";
import { CLIENT_IDLE_SECONDS, oauthHelpers } from "./server.ts";

const MAX_GRANTS = 1000;

type Grant = Omit<GrantSummary, "metadata"> & { metadata: { version: 1; clientName: string; key: KeyMark } };

const timeOf = (seconds: number): string => new Date(seconds * 1000).toISOString();

function infoOf({ id, metadata, redirectUri = "", scope, createdAt, expiresAt }: Grant): GrantInfo {
  return {
    id: `grant_${id}`,
    client_name: metadata.clientName,
    redirect_uri: redirectUri,
    key_id: metadata.key.keyId,
    scopes: scope as GrantScope[],
    created_at: timeOf(createdAt),
    expires_at: expiresAt === undefined ? null : timeOf(expiresAt),
  };
}

export class Grants {
  readonly #env: EnvWith<"ACCOUNTS">;
  readonly #oauth: OAuthHelpers;

  constructor(env: EnvWith<"ACCOUNTS">, requestUrl: string) {
    this.#env = env;
    this.#oauth = oauthHelpers(env, requestUrl);
  }

  /** The grants of a key that has ended open nothing, and are left to expire. */
  async #live(accountId: string): Promise<Grant[]> {
    const [{ items }, keys] = await Promise.all([
      this.#oauth.listUserGrants(accountId),
      askAccount(this.#env, accountId, (account) => account.listKeys()),
    ]);
    const keyIds = new Set(keys.map(({ id }) => id));
    const isLive = async ({ metadata: { key } }: Grant): Promise<unknown> =>
      key.keyId === OPERATOR_KEY_ID ? authenticateMark(this.#env, key) : keyIds.has(key.keyId);
    const live: Grant[] = [];
    for (const grant of items) if (await isLive(grant)) live.push(grant);
    return live;
  }

  /** A key sees its own grants, and with `manage` all of the account's. */
  async list({ accountId, keyId, scopes }: Caller): Promise<GrantInfo[]> {
    const all = (await this.#live(accountId)).map(infoOf);
    return newestFirst(all.filter(({ key_id }) => key_id === keyId || scopes.includes("manage")));
  }

  async revoke(caller: Caller, id: string): Promise<void> {
    if (!(await this.list(caller)).some((grant) => grant.id === id))
      throw new TillerError("not_found", "There is no grant with this id. List yours at GET /v1/grants.");
    await this.#oauth.revokeGrant(id.replace("grant_", ""), caller.accountId);
  }

  /** Replaces what this key gave the client before. Returns the client's address, with the code for its tokens. */
  async give(request: AuthRequest, clientName: string, key: KeyMark, scope: GrantScope[]): Promise<string> {
    const live = await this.#live(key.accountId);
    const earlier = live.filter(
      ({ clientId, metadata }) => clientId === request.clientId && metadata.key.keyId === key.keyId,
    );
    if (live.length - earlier.length >= MAX_GRANTS)
      throw new TillerError("too_large", `An account may have ${MAX_GRANTS} grants. Revoke one first.`);
    await askAccount(this.#env, DEFAULT_ACCOUNT, (clients) =>
      clients.keepOAuthClient(request.clientId, CLIENT_IDLE_SECONDS * 1000),
    );
    const { redirectTo } = await this.#oauth.completeAuthorization({
      request,
      userId: key.accountId,
      scope,
      props: key,
      metadata: { version: 1, clientName, key } satisfies Grant["metadata"],
      // The library would take the whole account for one person.
      revokeExistingGrants: false,
    });
    for (const { id } of earlier) await this.#oauth.revokeGrant(id, key.accountId);
    return redirectTo;
  }
}

// Sessions that share a profile each send only what they changed, item by item, so none undoes another's login.
import { TillerError } from "../protocol/errors.ts";
import type { ProfileState } from "../protocol/stored-secrets.ts";

/** Sealing holds several copies at once, in an isolate of 128 MB. */
const MAX_PROFILE_MIB = 8;
/** No session is open for longer, so an older write can be in nobody's way. */
const CLAIM_KEPT_MS = 6 * 60 * 60 * 1000;

/** How far a session has gone. The further, the likelier that its cookies hold a login or a logout that was meant. */
export const INVOLVEMENT = { looked: 0, clicked: 1, typed: 2, typedCredential: 3 } as const;

/** Decides between two sessions that changed the same item: the more involved wins, and then the later. */
export interface Claim {
  involvement: number;
  actedAt: number;
}

/** Where a session's changed items started from. An item that is only here was removed. */
export interface ChangeOrigin {
  before: ProfileState;
  claim: Claim;
}

export interface StoredProfile extends ProfileState {
  /** Of the recent writes, by item. */
  claims?: Record<string, Claim>;
}

type Cookie = ProfileState["cookies"][number];
type Item = { value: string } & ({ cookie: Cookie } | { area: (typeof AREAS)[number]; origin: string; key: string });
type Items = Map<string, Item>;

const AREAS = ["localStorage", "indexedDB"] as const;

export const emptyProfile = (): ProfileState => ({ cookies: [], localStorage: {} });

function itemsOf(state: ProfileState): Items {
  const items: Items = new Map();
  for (const cookie of state.cookies) {
    const { domain, path, name, partitionKey, value } = cookie;
    items.set(JSON.stringify([domain, path, name, partitionKey]), { cookie, value });
  }
  for (const area of AREAS)
    for (const [origin, entries] of Object.entries(state[area] ?? {}))
      for (const [key, value] of entries) items.set(JSON.stringify([area, origin, key]), { area, origin, key, value });
  return items;
}

function stateOf(items: Iterable<Item>): ProfileState {
  const state = emptyProfile();
  for (const item of items) {
    if ("cookie" in item) {
      state.cookies.push(item.cookie);
      continue;
    }
    const origins = state[item.area] ?? {};
    const entries = origins[item.origin] ?? [];
    entries.push([item.key, item.value]);
    origins[item.origin] = entries;
    state[item.area] = origins;
  }
  return state;
}

/** The items of `state` that `other` lacks, or has with another value or expiry. */
export function differences(state: ProfileState, other: ProfileState): ProfileState {
  const others = itemsOf(other);
  const differs = ([id, item]: [string, Item]): boolean =>
    "cookie" in item ? JSON.stringify(item) !== JSON.stringify(others.get(id)) : item.value !== others.get(id)?.value;
  return stateOf(
    itemsOf(state)
      .entries()
      .filter(differs)
      .map(([, item]) => item),
  );
}

export const isEmptyProfile = (state: ProfileState): boolean => itemsOf(state).size === 0;

/** Returns its size in bytes. */
export function requireProfileRoom(state: ProfileState): number {
  const bytes = new TextEncoder().encode(JSON.stringify(state)).length;
  if (bytes <= MAX_PROFILE_MIB * 2 ** 20) return bytes;
  throw new TillerError("too_large", `The profile would be larger than ${MAX_PROFILE_MIB} MiB. Use one for each site.`);
}

function outranks(claim: Claim, other: Claim | undefined): boolean {
  return !other || (claim.involvement - other.involvement || claim.actedAt - other.actedAt) >= 0;
}

const hasExpired = (item: Item): boolean =>
  "cookie" in item && (item.cookie.expires ?? Number.POSITIVE_INFINITY) * 1000 < Date.now();

/** Without an origin, the changed items simply take their places. */
export function mergeProfile(stored: StoredProfile, changed: ProfileState, origin?: ChangeOrigin): StoredProfile {
  const [items, after, before] = [stored, changed, origin?.before ?? emptyProfile()].map(itemsOf) as [
    Items,
    Items,
    Items,
  ];
  const claims = new Map(
    Object.entries(stored.claims ?? {}).filter(([, { actedAt }]) => Date.now() - actedAt < CLAIM_KEPT_MS),
  );
  for (const id of new Set([...before.keys(), ...after.keys()])) {
    const [was, next] = [before.get(id)?.value, after.get(id)];
    // A cookie that was only renewed says nothing new, and must not come back after a logout.
    const isRenewal = next?.value === was;
    const isContested = origin !== undefined && items.get(id)?.value !== was;
    if (isContested && (isRenewal || !outranks(origin.claim, claims.get(id)))) continue;
    if (next) items.set(id, next);
    else items.delete(id);
    if (origin && !isRenewal) claims.set(id, origin.claim);
  }
  return { ...stateOf(items.values().filter((item) => !hasExpired(item))), claims: Object.fromEntries(claims) };
}

const LONGEST = 200;

/** How a list names a page: without the query, the fragment and any login, since those often hold tokens. */
export function pageAddress(url: string | undefined): string | undefined {
  const [, scheme, rest] = /^(https?:\/\/)(?:[^/?#]*@)?([^?#;]+)/i.exec(url?.trim() ?? "") ?? [];
  return scheme && `${scheme}${rest}`.slice(0, LONGEST).toWellFormed();
}

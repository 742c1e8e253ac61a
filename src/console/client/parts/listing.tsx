// The lists that the API gives a page at a time, newest first.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { api } from "../api.ts";
import { Button } from "./controls.tsx";
import { Loaded } from "./display.tsx";
import { type Resource, useLoaded } from "./use-resource.ts";

const PAGE = 50;

type Listed<Item> = Resource<{ items: Item[]; hasMore: boolean }> & { showMore(): void };

export function useListing<Item extends { id: string }>(
  name: string,
  { filter, pauseMs }: { filter?: Record<string, string>; pauseMs?: number } = {},
): Listed<Item> {
  const [pages, setPages] = useState(1);
  const path = `/${name}?${new URLSearchParams({ ...filter, limit: String(PAGE) })}`;
  async function load() {
    const items: Item[] = [];
    let hasMore = true;
    for (let page = 0; page < pages && hasMore; page++) {
      const before = page > 0 ? `&before=${items.at(-1)?.id}` : "";
      const answer = await api<Record<string, Item[]> & { has_more: boolean }>("GET", path + before);
      items.push(...(answer[name] ?? []));
      hasMore = answer.has_more;
    }
    return { items, hasMore };
  }
  return {
    ...useLoaded(`${path} ${pages}`, load, () => pauseMs && pauseMs * pages),
    showMore: () => setPages(pages + 1),
  };
}

export const Listing = <Item,>({
  from,
  children,
}: {
  from: Listed<Item>;
  children(items: Item[]): ComponentChildren;
}) => (
  <Loaded from={from}>
    {({ items, hasMore }) => (
      <>
        {children(items)}
        {hasMore && <Button onClick={from.showMore}>Show older</Button>}
      </>
    )}
  </Loaded>
);

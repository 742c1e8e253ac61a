import type { PageNode } from "../page/page.ts";
import { Scope } from "../page/scope.ts";
import { type Locator, locate } from "../traits.ts";

/** The outermost of the elements that the locator finds. */
export function headsOf(locator: Locator, scope: Scope): PageNode[] {
  const heads: PageNode[] = [];
  for (const { node } of locate(locator, scope)) if (node.index > (heads.at(-1)?.last ?? -1)) heads.push(node);
  return heads;
}

export function rowsFrom(heads: readonly PageNode[], spansSiblings: boolean, { page }: Scope): Scope[] {
  return heads.map((head, at) => {
    const { parent } = head;
    if (!spansSiblings || !parent) return new Scope(page, head);
    const next = heads[at + 1];
    if (next?.parent === parent) return new Scope(page, head, next.index - 1, next.start);
    // The last row is no longer than the one before it, or it would take in whatever follows the list.
    const previous = heads[at - 1];
    const last = previous?.parent === parent ? parent.children[2 * head.position - previous.position] : undefined;
    const siblingAfter = last && parent.children[last.position + 1];
    return siblingAfter
      ? new Scope(page, head, siblingAfter.index - 1, siblingAfter.start)
      : new Scope(page, head, parent.last, parent.end);
  });
}

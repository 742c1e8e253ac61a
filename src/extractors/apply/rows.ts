import type { PageNode } from "../page/page.ts";
import { Scope } from "../page/scope.ts";
import type { RowLocator } from "../rules.ts";
import { locate } from "../traits.ts";

export const cellsOf = ({ children }: PageNode): string => children.map(({ tag }) => tag).join();

/** The outermost of the elements that the locator finds. */
export function headsOf(locator: RowLocator, scope: Scope): PageNode[] {
  const heads: PageNode[] = [];
  for (const { node } of locate(locator, scope)) {
    const isRow = locator.cells === undefined || locator.cells === cellsOf(node);
    if (isRow && node.index > (heads.at(-1)?.last ?? -1)) heads.push(node);
  }
  return locator.takesFirstList ? heads.filter(({ parent }) => parent === heads[0]?.parent) : heads;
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

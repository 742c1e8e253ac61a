// Whether a click on a loop's "next" has brought another page.

import type { PageControls } from "../../element/controls.ts";
import { renderTree } from "../../protocol/tree.ts";

/** Without what the click changes at once while the next page is still on its way: states, and the control's own name. */
export function contentOf({ url, lines }: PageControls, nextRef: string | undefined): string {
  const content = lines
    .filter(({ ref }) => ref === undefined || ref !== nextRef)
    .map(({ depth, role, name, cells, value, href }) => ({ depth, role, name, cells, value, href }));
  return `${url.replace(/#!?$/, "")}\n${renderTree(content)}`;
}

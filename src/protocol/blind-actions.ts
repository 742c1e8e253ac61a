const SAME_ON_ANY_PAGE = ["navigate", "new_tab", "wait", "scroll", "dialog_policy"];

/**
 * Whether a page-changing action depends on its caller having seen the page. A ref or a tab's id names one thing for
 * good. A point, the focus and the history mean whatever page is there.
 */
export function isBlindAction({ type, ref, tab, fields }: { type: string } & Record<string, unknown>): boolean {
  return !(ref || tab || fields || SAME_ON_ANY_PAGE.includes(type));
}

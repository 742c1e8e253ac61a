import { pageKey } from "../../element/controls.ts";

/** Such as 17, INV-1001, cus_9s6XK and a UUID, but not v2, step-2 or a slug with a year in it. */
const RECORD_ID =
  /^(?!(?:step|page|stage)[-_])(?:\d+|[a-z]{1,8}[-_](?=[a-z]*\d)[a-z\d]+(?:-\d+)*|[a-z]{1,3}\d{3,}|(?=[a-f-]*\d)[a-f\d-]{8,})$/i;

/** The address that pages of one kind share: "/orders/17" and "/orders/18" are both "/orders/*". */
export function pagePattern(url: string, isVariable: (segment: string) => boolean = () => false): string {
  const segments = pageKey(url).split("/");
  return segments.map((each, at) => (at > 2 && (RECORD_ID.test(each) || isVariable(each)) ? "*" : each)).join("/");
}

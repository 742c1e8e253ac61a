import type { Pagination } from "../../protocol/observation.ts";
import { attribute, closest } from "../dom.ts";
import type { Entry } from "./walk.ts";

const NEXT =
  /^(go to )?(next|older)( (page|posts|results|entries|\d+))?$|^(weiter|nächste( seite)?|(page )?suivante?|(página )?siguiente|avanti|successiv[ao]|próxim[ao]|volgende|下一[页頁]|次へ|次のページ)$/i;
const PREVIOUS =
  /^(go to )?(prev(ious)?|newer)( (page|posts|results|entries|\d+))?$|^(zurück|vorherige( seite)?|(page )?précédente?|(página )?anterior|precedente|vorige|上一[页頁]|前へ|前のページ)$/i;
export const LOAD_MORE =
  /^((load|show|view|see) more\b.{0,20}|more results|mehr (laden|anzeigen)|(voir|afficher|charger) plus|(cargar|ver|mostrar) más|加载更多|もっと見る)$/i;
const PAGE_NUMBER = /^((go to )?(page|seite|página) )?\d{1,5}$/i;
const ARROWS = /^[\s<>«»‹›←→.…]+|[\s<>«»‹›←→.…]+$/g;
const PAGER = '[class*="pagin" i],[class*="pager" i],[id*="pagin" i],[aria-label*="pag" i]';

function pagerRole(element: Element, name: string): keyof Pagination | undefined {
  const rel = attribute(element, "rel");
  if (rel && /\bnext\b/i.test(rel)) return "next";
  if (rel && /\bprev(ious)?\b/i.test(rel)) return "previous";
  if (name.length > 40) return;
  const words = name.replace(ARROWS, "");
  if (NEXT.test(words)) return "next";
  if (PREVIOUS.test(words)) return "previous";
  if (LOAD_MORE.test(words)) return "load_more";
  if (PAGE_NUMBER.test(words))
    return closest(element, `${PAGER},nav`) || /[?&/]p(age)?[=/]\d/.test(attribute(element, "href") ?? "")
      ? "pages"
      : undefined;
  if (words !== "" || !closest(element, `${PAGER},nav`)) return;
  return /^[>›→»]$/.test(name) ? "next" : /^[<‹←«]$/.test(name) ? "previous" : undefined;
}

export function markPagination(entries: readonly Entry[]): void {
  for (const { line, node } of entries) {
    if (!/^(link|button|clickable)$/.test(line.role) || line.occluded || line.states?.includes("disabled")) continue;
    line.pager = pagerRole(node as Element, line.name);
  }
}

// One move towards answering a cookie banner. The observe verb makes these; callers cannot name the action.
import { z } from "zod";
import type { PagePlugin } from "../browser/page-document.ts";
import autoconsentSource from "../generated/autoconsent.txt";
import bannerSource from "../generated/banner.txt";
import type { BannerMove, BannerResult, RuleResult } from "../protocol/consent.ts";
import { hasCode } from "../protocol/errors.ts";
import { type ActionContext, defineAction } from "./declaration.ts";
import { clickElement } from "./pointer.ts";

export const BANNER: PagePlugin = { name: "tiller.banner", source: bannerSource };
/** Hundreds of kilobytes, so it goes only to a page whose banner needs it. */
const AUTOCONSENT: PagePlugin = { name: "tiller.autoconsent", source: autoconsentSource };
const RULES_MS = 6000;

async function pressButtons(context: ActionContext, request: object): Promise<BannerResult> {
  let made: BannerMove["move"] | undefined;
  for (const { frame, value } of await context.access.callPlugin<BannerMove>(BANNER, "chooseButton", request)) {
    if (value.id === undefined) continue;
    context.actsIn(frame);
    try {
      await clickElement(context, { frame, document: frame.document, id: value.id });
      if (made !== "answered") made = value.move;
    } catch (error) {
      if (!hasCode(error, "not_actionable", "element_not_found")) throw error;
    }
  }
  return { made };
}

export const answerBanner = defineAction({
  name: "answer_banner",
  description: "Press a cookie banner's plain button, follow its vendor's rules, or open its settings",
  params: z.strictObject({ choice: z.enum(["reject", "accept"]), by: z.enum(["button", "rules", "settings"]) }),
  async run(context, { choice, by }): Promise<BannerResult> {
    const { access } = context;
    if (by !== "rules") return pressButtons(context, { choice, mayOpenSettings: by === "settings" });
    await access.ask(access.tab.top.document, "startAction", undefined);
    const limitMs = Math.min(RULES_MS, access.deadline.remainingMs / 3);
    const results = await access.callPlugin<RuleResult | null>(AUTOCONSENT, "run", { choice, limitMs });
    const ran = results.flatMap(({ value }) => value ?? []);
    return { rule: ran.find(({ succeeded }) => succeeded) ?? ran[0] };
  },
});

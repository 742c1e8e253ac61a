// Answers cookie banners: a plain button if there is one, then autoconsent's rules, then the banner's own settings.

import autoconsentSource from "../../generated/autoconsent.txt";
import bannerSource from "../../generated/banner.txt";
import type { BannerMove, ConsentChoice, RuleResult } from "../../protocol/consent.ts";
import type { ConsentMode, ConsentReport } from "../../protocol/verbs.ts";
import type { Driver, PagePlugin } from "../../session/driver.ts";
import type { OperationContext } from "../../session/operation.ts";

const BANNER: PagePlugin = { name: "tiller.banner", source: bannerSource };
/** Hundreds of kilobytes, so it goes only to a page whose banner needs it. */
const AUTOCONSENT: PagePlugin = { name: "tiller.autoconsent", source: autoconsentSource };
const RULES_MS = 6000;

/** Lets the page settle, and says whether every banner has gone. */
async function hasCleared(driver: Driver): Promise<boolean> {
  await driver.settleAfterChange();
  return (await driver.callPlugin<boolean>(BANNER, "waitUntilGone")).every(Boolean);
}

async function answer(
  { driver, deadline }: OperationContext,
  choice: ConsentChoice,
): Promise<Omit<ConsentReport, "mode">> {
  const move = (mayOpenSettings: boolean): Promise<BannerMove[]> =>
    driver.callPlugin<BannerMove>(BANNER, "answer", { choice, mayOpenSettings });
  const outcome = choice === "reject" ? "rejected" : "accepted";
  const left = { outcome: "left", reason: `No way to ${choice} cleared the banner.` } as const;

  let moves = await move(false);
  if (moves.includes("answered") && (await hasCleared(driver))) return { outcome, handler: "fallback" };
  if (moves.every((made) => made === "none")) return { outcome: "none" };
  if (!moves.includes("answered") && !moves.includes("stuck")) return left;

  const limitMs = Math.min(RULES_MS, deadline.remainingMs / 3);
  const results = await driver.callPlugin<RuleResult | null>(AUTOCONSENT, "run", { choice, limitMs });
  const ran = results.find((result) => result?.succeeded) ?? results.find(Boolean);
  if (ran && (await hasCleared(driver))) {
    return { outcome: ran.succeeded && ran.clicks > 0 ? outcome : "hidden", handler: ran.rule };
  }

  moves = await move(true);
  if (moves.includes("opened")) {
    await driver.settleAfterChange();
    moves = await move(false);
  }
  if (moves.includes("answered") && (await hasCleared(driver))) return { outcome, handler: "fallback" };
  await driver.callPlugin(BANNER, "abandon", choice);
  return left;
}

export async function handleConsent(context: OperationContext, mode: ConsentMode): Promise<ConsentReport> {
  if (mode === "off") return { mode, outcome: "skipped" };
  if (!context.caller.scopes.includes("execute")) {
    return { mode: "off", outcome: "skipped", reason: 'This key lacks the "execute" scope.' };
  }
  if (context.ownedByAnotherRun) return { mode: "off", outcome: "skipped", reason: "A run owns this browser." };
  return { mode, ...(await answer(context, mode)) };
}

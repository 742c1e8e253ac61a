// Answers cookie banners: a plain button if there is one, then autoconsent's rules, then the banner's own settings.
import { BANNER } from "../../actions/banner.ts";
import type { BannerResult, BannerState, ConsentChoice } from "../../protocol/consent.ts";
import { hasCode } from "../../protocol/errors.ts";
import type { ConsentMode, ConsentReport } from "../../protocol/verbs.ts";
import type { Driver } from "../../session/driver.ts";
import type { OperationContext } from "../../session/operation.ts";
import { succeeded } from "../../session/perform.ts";

type Report = Omit<ConsentReport, "mode">;

/** Undefined if no way cleared the banner. */
async function clear(driver: Driver, choice: ConsentChoice): Promise<Report | undefined> {
  const move = async (by: "button" | "rules" | "settings"): Promise<BannerResult> =>
    succeeded(await driver.perform({ type: "answer_banner", choice, by }, { kind: "consent" })).result as BannerResult;
  const hasGone = async (): Promise<boolean> =>
    (await driver.callPlugin<boolean>(BANNER, "waitUntilGone")).every(Boolean);
  const outcome = choice === "reject" ? "rejected" : "accepted";

  if ((await move("button")).made === "answered" && (await hasGone())) return { outcome, handler: "fallback" };
  const { rule } = await move("rules");
  if (rule && (await hasGone()))
    return { outcome: rule.succeeded && rule.clicks > 0 ? outcome : "hidden", handler: rule.rule };
  let { made } = await move("settings");
  if (made === "opened") ({ made } = await move("button"));
  return made === "answered" && (await hasGone()) ? { outcome, handler: "fallback" } : undefined;
}

async function answer(driver: Driver, choice: ConsentChoice): Promise<Report> {
  const states = await driver.callPlugin<BannerState>(BANNER, "look", choice);
  if (states.every((state) => state === "none")) return { outcome: "none" };
  let reason = `No way to ${choice} cleared the banner.`;
  try {
    const report = states.includes("open") && (await clear(driver, choice));
    if (report) return report;
  } catch (error) {
    if (!hasCode(error, "withheld", "not_actionable", "navigation_failed", "outcome_unknown", "stale_frame"))
      throw error;
    reason = error.message;
  }
  await driver.callPlugin(BANNER, "abandon", choice);
  return { outcome: "left", reason };
}

export async function handleConsent(context: OperationContext, mode: ConsentMode): Promise<ConsentReport> {
  if (mode === "off") return { mode, outcome: "skipped" };
  if (!context.caller.scopes.includes("execute")) {
    return { mode: "off", outcome: "skipped", reason: 'This key lacks the "execute" scope.' };
  }
  if (context.ownedByAnotherRun) return { mode: "off", outcome: "skipped", reason: "A run owns this browser." };
  return { mode, ...(await answer(context.driver, mode)) };
}

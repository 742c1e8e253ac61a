// This document's account of the last action. It rides on answers that are sent anyway, and so costs no round trip.

import type { Review, Seen } from "../../outcome/evidence.ts";
import { takeErrors } from "../errors.ts";
import { hasLateTimer } from "../hook/channel.ts";
import { plainText } from "../read/text.ts";
import { currentAction, onActionStart, takeHasSettled } from "../settle.ts";
import { newAnnouncement, noteOpenDialogs } from "./announcements.ts";
import { aimedElement, aimedForm, forgetAim, listForms, reviewAimedForm, watchForms } from "./forms.ts";
import { errorsSinceLoadIn, forgetHappenings, happeningsSoFar, takeNotices } from "./notices.ts";
import { forgetQuietChanges, mayHaveChangedQuietly, watchQuietChanges } from "./quiet-changes.ts";
import { forgetPress, unmovedControl, watchToggles } from "./toggles.ts";

const LONGEST_GIST = 300;

export function watchOutcomes(): void {
  watchForms();
  watchToggles();
  watchQuietChanges();
  for (const forget of [forgetHappenings, forgetAim, forgetPress, forgetQuietChanges]) onActionStart(forget);
  onActionStart(noteOpenDialogs);
}

/** What an error page says: all of it if it is short, or else its heading. */
function gistOfErrorPage(): string[] {
  const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if ((load?.responseStatus ?? 0) < 400) return [];
  const texts = [plainText(""), document.querySelector("h1")?.textContent ?? "", document.title];
  return texts
    .map((text) => text.replace(/\s+/g, " ").trim())
    .filter((text) => text && text.length <= LONGEST_GIST)
    .slice(0, 1);
}

function review(): Review {
  const { hasMutated, notices, remarks } = happeningsSoFar();
  if (currentAction() === 0) return { hasChanged: true, notices, remarks: gistOfErrorPage(), forms: listForms() };
  const isWaiting = hasLateTimer();
  const { forms, unsent } = reviewAimedForm();
  return {
    hasChanged: hasMutated || isWaiting || mayHaveChangedQuietly(),
    notices,
    remarks,
    unmoved: unmovedControl(isWaiting),
    announcement: newAnnouncement(),
    forms: forms.map((form) => ({ ...form, errors: errorsSinceLoadIn(aimedElement()) })),
    unsent,
  };
}

export function takeSeen(): Seen {
  // First, since it may add errors.
  const reviewed = takeHasSettled() ? review() : undefined;
  return { review: reviewed, aimed: aimedForm(), notices: takeNotices(), ...takeErrors() };
}

import type { z } from "zod";
import type { automationInfo } from "../../../protocol/automations.ts";
import type { SavedRun } from "./wording.ts";

export type AutomationInfo = z.output<typeof automationInfo> & { run: SavedRun };

export interface Editing {
  automation: AutomationInfo;
  /** Refused if someone else has changed it since it was shown. */
  change(fields: object): Promise<void>;
}

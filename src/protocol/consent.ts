// What the two consent plugins in the page say.

export type ConsentChoice = "reject" | "accept";

/** "abandoned": nothing cleared it before, so it is not tried again. */
export type BannerState = "none" | "open" | "abandoned";

/** The id of the button to press, if there is one, and whether that answers the banner or opens its settings. */
export interface BannerMove {
  id?: number;
  move?: "answered" | "opened";
}

export interface BannerResult {
  made?: BannerMove["move"];
  rule?: RuleResult;
}

export interface BannerRequest {
  choice: ConsentChoice;
  mayOpenSettings?: boolean;
}

export interface RuleResult {
  rule: string;
  clicks: number;
  succeeded: boolean;
}

import type { Invitation } from "./clickables.ts";

/** What an element passes down to its children. */
export interface Context {
  depth: number;
  visible: boolean;
  /** Inside a box of no size that hides its overflow. */
  collapsed: boolean;
  /** The text here is already in a name. */
  muted: boolean;
  struck: boolean;
  /** The control or label around it, within which only an icon can be a target of its own. */
  control: Element | undefined;
  inCell: boolean;
  /** Empty unless it invites a click or a drag. */
  cursor: string;
  /** Something around it answers presses. */
  isListenedTo: boolean;
  /** The parent's handler or cursor is meant for its children. */
  delegated: Invitation | undefined;
  row: Element | undefined;
}

export const ROOT_CONTEXT: Context = {
  depth: 0,
  visible: true,
  collapsed: false,
  muted: false,
  struck: false,
  control: undefined,
  inCell: false,
  cursor: "",
  isListenedTo: false,
  delegated: undefined,
  row: undefined,
};

// What an action asks of the page, which decides what can count against it.
import type { Action } from "../../actions/registry.ts";
import { parseChord } from "../../browser/keyboard.ts";
import type { Evidence } from "../../outcome/evidence.ts";

export function intentOf(action: Action): Evidence["intent"] {
  switch (action.type) {
    case "click":
    case "click_at":
      return "activate";
    case "press": {
      const { key, modifiers = [] } = parseChord(action.key) ?? {};
      return /^(Enter| |Delete)$/.test(key?.key ?? "") || modifiers.some((name) => name !== "Shift")
        ? "activate"
        : "edit";
    }
    case "type":
    case "fill":
      return action.submit ? "activate" : "edit";
    case "insert_text":
      return "edit";
    case "upload":
      return "send";
    case "select":
    case "check":
    case "drag":
    case "drag_at":
      return "choose";
    default:
      return "other";
  }
}

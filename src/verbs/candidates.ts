import type { Control, PageControls } from "../element/controls.ts";
import { encodeId } from "../element/encoded-id.ts";
import { hasState, type Line } from "../protocol/tree.ts";
import type { Candidate, StepAction } from "../protocol/verbs.ts";

const TYPED_ROLES = ["textbox", "searchbox", "spinbutton", "slider"];
const BORDER_LANDMARKS = ["navigation", "banner", "complementary", "contentinfo"];

/** What one does with a control of this kind. */
export function naturalAction(line: Line): StepAction {
  const { role, target, options, details } = line;
  // A read-only field is usually the handle of a picker.
  if (hasState(line, "readonly") && !options) return "click";
  const isInput = details?.tag === "input";
  if (isInput && details.hints.type === "file") return "upload";
  if (options || (role === "listbox" && target)) return "select";
  if (role === "combobox") return isInput || details?.tag === "textarea" ? "type" : "select";
  if (TYPED_ROLES.includes(role)) return role === "slider" && !isInput ? "press" : "type";
  return target ? "click" : "scroll";
}

export function toElement(
  page: PageControls,
  control: Control,
): Pick<Candidate, "encodedId" | "role" | "name" | "description"> {
  const { role, name } = control.line;
  return { encodedId: encodeId(page, control), role, name: name || undefined, description: page.describe(control) };
}

export function toCandidate(page: PageControls, control: Control, action: StepAction): Candidate {
  return { ...toElement(page, control), action };
}

function prominence(control: Control): number {
  const { role, name, target, inViewport, details } = control.line;
  return (
    (control.inDialog ? 16 : 0) +
    (inViewport ? 4 : 0) +
    (BORDER_LANDMARKS.includes(details?.landmark ?? "") ? 0 : 5) +
    (target && role !== "link" && role !== "clickable" ? 2 : 0) +
    (name ? 1 : 0)
  );
}

/** An open dialog first, then the content before the site's frame, what is in view, and fields before links. */
export function rankControls(controls: readonly Control[]): Control[] {
  return controls
    .map((control) => ({ control, score: prominence(control) }))
    .sort((a, b) => b.score - a.score)
    .map(({ control }) => control);
}

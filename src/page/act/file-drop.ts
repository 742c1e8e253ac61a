// Hands files to a page that has no file input for them.
import { elementAt, findAll, lineage, tagOf } from "../dom.ts";
import { isTarget } from "../elements.ts";
import { Refusal } from "../errors.ts";
import { pickFiles, takeFilesRead, takePicker } from "../hook/channel.ts";
import { takesDrops } from "../read/clickables.ts";
import { CONTROL_ROLES, roleOf } from "../read/roles.ts";
import { sleep, until } from "../settle.ts";
import { describe, reach } from "./reach.ts";

const READ_WAIT_MS = 300;

/** Whether files are meant to be dropped on it, where a button is to be clicked. The area may be the whole page. */
export function isDropTarget(element: Element): boolean {
  if (takesDrops(element)) return true;
  if (CONTROL_ROLES.has(roleOf(element, tagOf(element)) ?? "")) return false;
  return (
    !lineage(element).some(isTarget) ||
    lineage(element)
      .take(3)
      .some((part) => part !== document.body && takesDrops(part))
  );
}

/** A drop area often has an input of its own, which is the surer way in. */
export function soleFileInputIn(area: Element): HTMLInputElement | undefined {
  const [input, another] = findAll(area, 'input[type="file"]:enabled');
  return another ? undefined : (input as HTMLInputElement | undefined);
}

export async function dropFiles(area: Element, dataTransfer: DataTransfer): Promise<void> {
  const { x, y, element } = reach(area);
  const init = { bubbles: true, cancelable: true, composed: true, clientX: x, clientY: y, dataTransfer };
  const fire = (target: Element, type: string): boolean => !target.dispatchEvent(new DragEvent(type, init));
  fire(element, "dragenter");
  fire(element, "dragover");
  // A page may show the layer that takes the drop only once something is dragged over it.
  await sleep(50);
  const under = elementAt(x, y) ?? element;
  if (under !== element) fire(under, "dragenter");
  const isWelcome = fire(under, "dragover");
  takeFilesRead();
  fire(under, isWelcome ? "drop" : "dragleave");
  if (!isWelcome || !(await until(READ_WAIT_MS, () => takeFilesRead() || undefined)))
    throw new Refusal(`The ${describe(area)} is not a file input, and took no files that were dropped on it.`);
}

export function answerPicker(dataTransfer: DataTransfer): void {
  const picker = takePicker();
  if (!picker) throw new Refusal("The page has no file input open.");
  if (dataTransfer.files.length > 1 && !picker.takesSeveral)
    throw new Refusal("The page asks for one file, not several.");
  pickFiles(dataTransfer);
}

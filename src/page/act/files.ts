// The browser shares no disk with the service, so files cross in pieces of base64.
import { quote } from "../../protocol/tree.ts";
import { closest } from "../dom.ts";
import { Refusal } from "../errors.ts";
import { tellHook } from "../hook/channel.ts";
import { MESSAGE } from "../hook/messages.ts";
import { answerPicker, dropFiles, isDropTarget, soleFileInputIn } from "./file-drop.ts";
import { announceChange } from "./keystrokes.ts";
import { beginOn, describe, requireEnabled, requireNotInert } from "./reach.ts";

let staged: { name: string; type: string; parts: Uint8Array<ArrayBuffer>[] }[] = [];
let input: HTMLInputElement | undefined;
let dropArea: Element | undefined;

/** False when the element has to be clicked, to show which file input or picker it opens. */
export function beginUpload(id: number): boolean {
  const element = beginOn(id);
  const control = (closest(element, "label") as HTMLLabelElement | undefined)?.control ?? element;
  requireEnabled(control);
  requireNotInert(element);
  staged = [];
  input = control instanceof HTMLInputElement && control.type === "file" ? control : undefined;
  dropArea = !input && isDropTarget(element) ? element : undefined;
  input ??= dropArea && soleFileInputIn(dropArea);
  if (input ?? dropArea) return true;
  const { type, form } = element as HTMLButtonElement;
  const isOtherControl =
    element instanceof HTMLInputElement
      ? type !== "button"
      : element.matches('a[href]:not([href^="#"],[href^="javascript:"]),select,textarea');
  const onlySubmits = type === "submit" && form && element.hasAttribute("type");
  if (isOtherControl || onlySubmits)
    throw new Refusal(`The ${describe(element)} is not a file input, nor a button that opens one.`);
  tellHook(MESSAGE.uploadBegun);
  return false;
}

export function useFileInput(chosen: HTMLInputElement): void {
  input = chosen;
}

export function stageFile({ name, type }: { name: string; type: string }): void {
  staged.push({ name, type, parts: [] });
}

export function stageBytes(base64: string): void {
  staged.at(-1)?.parts.push(Uint8Array.fromBase64(base64));
}

export async function finishUpload(): Promise<void> {
  const files = staged;
  staged = [];
  if (input && files.length > 1 && !input.multiple)
    throw new Refusal(`The file input takes one file, not ${files.map(({ name }) => quote(name)).join(" and ")}.`);
  const transfer = new DataTransfer();
  for (const { name, type, parts } of files) transfer.items.add(new File(parts, name, { type }));
  if (!input) return dropArea ? dropFiles(dropArea, transfer) : answerPicker(transfer);
  input.files = transfer.files;
  announceChange(input);
}

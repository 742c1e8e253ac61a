// A picture of the viewport with every secret covered. What cannot be shown to be safe is covered whole.
import type { ScreenText } from "../page/contract.ts";
import { TillerError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import { ignoreFailure } from "./cdp.ts";
import type { PageFrame } from "./page-frame.ts";
import type { TabAccess } from "./tab-access.ts";

const QUALITIES = [70, 40, 15, 1];
const ATTEMPTS = 3;

/** For the texts of one frame, in order, whether each gives a secret away. */
export type SecretFinder = (texts: string[]) => boolean[];

async function capture(access: TabAccess): Promise<string> {
  for (const quality of QUALITIES) {
    const { data } = await access.send("Page.captureScreenshot", { format: "jpeg", quality, optimizeForSpeed: true });
    if ((data.length * 3) / 4 <= LIMITS.previewBytes) return data;
  }
  throw new TillerError("too_large", "The preview is larger than 2 MiB at any quality. Use a smaller viewport.");
}

/** For each frame that answered, the pieces to cover. A frame that did not is covered in the one around it. */
async function findSecrets(
  access: TabAccess,
  finder: SecretFinder,
): Promise<Map<PageFrame, { indexes: number[]; places: string }>> {
  const frames = [...access.tab.frames.values()];
  const listings = await Promise.all(
    access.inEveryFrame((document) => access.ask(document, "listScreenTexts", undefined)).values(),
  );
  const answered = new Set(frames.filter((_, index) => listings[index]).map(({ id }) => id));
  const isUnsafe = ({ tainted, frameId }: ScreenText): boolean => (frameId ? !answered.has(frameId) : tainted === true);
  return new Map(
    frames.flatMap((frame, index) => {
      const pieces = listings[index] ?? [];
      const found = finder(pieces.map(({ text }) => text));
      const indexes = [...pieces.keys()].filter((piece) => found[piece] || isUnsafe(pieces[piece] as ScreenText));
      return indexes.length > 0
        ? [[frame, { indexes, places: indexes.map((piece) => pieces[piece]?.place).join(";") }]]
        : [];
    }),
  );
}

/** Base64 of a JPEG. Without `finder` the session has no secrets, and the page is not searched. */
export async function screenshot(access: TabAccess, finder: SecretFinder | undefined): Promise<string> {
  if (!finder) return capture(access);
  const { top } = access.tab;
  const masked = new Set([top.document]);
  const summary = (found: Awaited<ReturnType<typeof findSecrets>>): string =>
    JSON.stringify([...found].map(([{ id }, { places }]) => [id, places]));
  try {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const navigationCount = access.browser.navigationCount;
      const before = await findSecrets(access, finder);
      const documents = [...before.keys()].map(({ document }) => document);
      for (const document of documents) masked.add(document);
      await Promise.all([...before].map(([{ document }, { indexes }]) => access.ask(document, "mask", indexes)));
      const image = await capture(access);
      const [after, ...covers] = await Promise.all([
        findSecrets(access, finder),
        ...documents.map((document) => access.ask(document, "isMasked", undefined)),
      ]);
      if (
        summary(before) === summary(after) &&
        covers.every(Boolean) &&
        navigationCount === access.browser.navigationCount
      )
        return image;
    }
    await access.ask(top.document, "mask", "all");
    const image = await capture(access);
    if (await access.ask(top.document, "isMasked", undefined)) return image;
    throw new TillerError(
      "not_actionable",
      "The page keeps a secret on screen and removes its cover, so there is no preview. Use observe.",
    );
  } finally {
    for (const document of masked) void ignoreFailure(document.call("unmask", undefined));
  }
}

import { screenshot } from "../../browser/screenshot.ts";
import { decodeInPieces } from "../../files/base64-pieces.ts";
import { saveFile } from "../../files/files.ts";
import type { FileInfo } from "../../protocol/files.ts";
import { takeRoom } from "../../runtime/room.ts";
import type { OperationContext } from "../../session/operation.ts";

/** The most that the browser draws at once. */
const TALLEST_PIXELS = 16_384;
const QUALITY = 80;
/** A busy JPEG in base64, as a message and as its text. */
const HEAP_BYTES_PER_PIXEL = 1;

/** The whole page as a JPEG in the Workspace. It may leave the viewport changed. */
export async function savePicture({
  env,
  caller,
  driver,
  options,
}: OperationContext): Promise<{ file: FileInfo; truncated: boolean }> {
  const access = await driver.access();
  const { cssContentSize } = await access.send("Page.getLayoutMetrics");
  const size = { width: options.viewport.width, height: Math.min(Math.ceil(cssContentSize.height), TALLEST_PIXELS) };
  const finder = await driver.secretFinder(access);
  await takeRoom(access.deadline, size.width * size.height * HEAP_BYTES_PER_PIXEL);
  const capture = async (): Promise<string> => {
    const clip = { x: 0, y: 0, scale: 1, ...size };
    if (!finder)
      return (
        await access.send("Page.captureScreenshot", {
          format: "jpeg",
          quality: QUALITY,
          clip,
          captureBeyondViewport: true,
        })
      ).data;
    // Secrets are covered only inside the viewport.
    await access.send("Emulation.setDeviceMetricsOverride", { ...size, deviceScaleFactor: 1, mobile: false });
    return screenshot(access, finder);
  };
  const file = await saveFile(env, caller.accountId, {
    filename: "page.jpg",
    contentType: "image/jpeg",
    body: decodeInPieces(await capture()),
    credentialIds: driver.state.credentialIds,
  });
  return { file, truncated: cssContentSize.height > TALLEST_PIXELS };
}

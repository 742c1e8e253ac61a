import { TillerError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";

/** The frames that are still good. They live in memory: after a restart every frame is stale, which is safe. */
export class FrameLedger {
  readonly #frames = new Map<string, { issuedAt: number; navigationCount: number }>();

  issue(navigationCount: number): string {
    const issuedAt = Date.now();
    for (const [id, frame] of this.#frames) {
      if (issuedAt - frame.issuedAt <= LIMITS.frameMs) break;
      this.#frames.delete(id);
    }
    const id = crypto.randomUUID();
    this.#frames.set(id, { issuedAt, navigationCount });
    return id;
  }

  require(id: string, navigationCount: number): void {
    const frame = this.#frames.get(id.toLowerCase());
    let cause: string | undefined;
    if (!frame) cause = "is unknown, has expired, or was used up by an action";
    else if (frame.navigationCount !== navigationCount) cause = "is from before the page navigated";
    else if (Date.now() - frame.issuedAt > LIMITS.frameMs) cause = "is more than 30 seconds old";
    if (cause) throw new TillerError("stale_frame", `The frame ${cause}. Observe again, and use the new frame_id.`);
  }

  invalidateAll(): void {
    this.#frames.clear();
  }
}

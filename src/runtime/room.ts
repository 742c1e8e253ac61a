// Several objects share an isolate's 128 MB, and one that takes too much ends them all. So calls take turns at
// holding anything large.
//
// The list holds no promise or callback: an object that is reset would never settle its own.
import type { Deadline } from "./deadline.ts";

const SHARED_BYTES = 48_000_000;
/** A call that goes on for longer, waiting for a model or a page, must not starve the rest. */
const LONGEST_TURN_MS = 8000;
const LOOK_AGAIN_MS = 10;

interface Claim {
  bytes: number;
  /** Absent while it waits. */
  grantedAt?: number;
}

/** In the order of asking. */
const claims = new Map<Deadline, Claim>();

function dropEnded(): void {
  for (const [call, { grantedAt = Number.POSITIVE_INFINITY }] of claims)
    if (call.isOver || Date.now() - grantedAt > LONGEST_TURN_MS) claims.delete(call);
}

/** The first in line always fits, however large. */
function fits(own: Claim): boolean {
  let bytesAhead = 0;
  for (const claim of claims.values()) {
    if (claim === own) break;
    bytesAhead += claim.bytes;
  }
  return bytesAhead === 0 || bytesAhead + own.bytes <= SHARED_BYTES;
}

/** Waits until the call may hold about this much. It keeps the room until it ends, and never waits while it has some. */
export async function takeRoom(call: Deadline, bytes: number): Promise<void> {
  dropEnded();
  const claim = claims.get(call) ?? { bytes };
  claim.bytes = Math.max(claim.bytes, bytes);
  claims.set(call, claim);
  while (claim.grantedAt === undefined && !call.isOver && !fits(claim)) {
    await call.sleep(LOOK_AGAIN_MS);
    dropEnded();
  }
  claim.grantedAt ??= Date.now();
}

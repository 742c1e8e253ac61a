const KIB = 1024;
const MIB = 1024 * KIB;

export const LIMITS = {
  jsonBodyBytes: MIB,
  jsonDepth: 64,
  schemaBytes: 64 * KIB,
  fileBytes: 50 * MIB,
  previewBytes: 2 * MIB,
  tabs: 20,
  downloads: 5000,
  stagedFiles: 1000,
  waitingCalls: 32,
  /** Ten times what a script holds, since much of a session is looking around. */
  journalSteps: 1000,
  runSteps: 100,
  typedChars: 4000,
  urlChars: 16_384,
  defaultTreeChars: 40_000,
  treeChars: 4_000_000,
  textChars: 65_536,
  callMs: 30_000,
  frameMs: 30_000,
  settleMs: 1000,
  eventRetentionMs: 24 * 60 * 60 * 1000,
} as const;

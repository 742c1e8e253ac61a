// The two worlds share DOM nodes and nothing else, so they talk by events on one detached node.

/** On the window, before any script of the page has run; its `relatedTarget` is that node. */
export const HELLO = "tiller-hello";

/** On the window of the page that made a frame or popup, with a blob to keep or to save. Cancelled if it is taken. */
export const HANDOVER = "tiller-file";

export const MESSAGE = {
  /** To the agent, naming an element. */
  listener: "listener",
  dropListener: "drop-listener",
  closedRoot: "closed-root",
  /** To the agent, with `detail`. */
  error: "page-error",
  blob: "blob",
  revoked: "revoked",
  print: "print",
  save: "save",
  due: "due",
  scrolled: "scrolled",
  filesRead: "files-read",
  pickerOpened: "picker-opened",
  /** To the agent: the action has set a timer that is too long to wait for. */
  lateTimer: "late-timer",
  /** To the hook. */
  actionStarted: "action-started",
  actionResumed: "action-resumed",
  actionEnded: "action-ended",
  uploadBegun: "upload-begun",
  filesPicked: "files-picked",
  handOver: "hand-over",
  whatIsDue: "what-is-due",
  whatIsLate: "what-is-late",
} as const;

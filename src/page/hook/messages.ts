// The two worlds share DOM nodes and nothing else, so they talk by events on one detached node.

/** On the window, before any script of the page has run; its `relatedTarget` is that node. */
export const HELLO = "tiller-hello";

export const MESSAGE = {
  /** To the agent, naming an element. */
  listener: "listener",
  dropListener: "drop-listener",
  closedRoot: "closed-root",
  /** To the agent, with `detail`. */
  error: "page-error",
  blob: "blob",
  revoked: "revoked",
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
  whatIsDue: "what-is-due",
} as const;

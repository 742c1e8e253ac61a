// Written by `npm run generate` from the service's schemas. Do not edit.
import type { Schema } from "../schema.ts";

export type ServiceErrorCode =
  | "invalid_request"
  | "unauthorized"
  | "quota_exceeded"
  | "forbidden"
  | "secret_not_allowed"
  | "destination_refused"
  | "withheld"
  | "not_found"
  | "stale_frame"
  | "conflict"
  | "outcome_unknown"
  | "session_closed"
  | "too_large"
  | "element_not_found"
  | "not_actionable"
  | "rejected"
  | "extractor_mismatch"
  | "rate_limited"
  | "capacity"
  | "internal"
  | "navigation_failed"
  | "inference_failed"
  | "inference_unavailable"
  | "unavailable"
  | "timeout";

export interface BrowserInfo {
  id: string;
  status: "active" | "closed";
  /** The page that it last went to, without its query. A list may be 20 s behind */
  url?: string;
  created_at: string;
  expires_at: string;
  closed_at?: string;
  close_reason?: "closed" | "expired" | "browser_lost";
  /** Why the browser was lost, in words */
  close_cause?: string;
  /** Attached to it, or behind its profile and files; a key needs them all to reach it */
  credential_ids?: string[];
  /** Once it has closed: what of its profile was not saved */
  warnings?: string[];
}

export interface SessionInfo {
  id: string;
  status: "active" | "closed";
  /** The page that it last went to, without its query. A list may be 20 s behind */
  url?: string;
  createdAt: string;
  expiresAt: string;
  closedAt?: string;
  closeReason?: "closed" | "expired" | "browser_lost";
  /** Attached to it, or behind its profile and files; a key needs them all to reach it */
  credentialIds?: string[];
  /** Once it has closed: what of its profile was not saved */
  warnings?: string[];
}

export interface SessionEvent {
  seq: number;
  type: string;
  at: string;
  [field: string]: unknown;
}

export interface Outcome {
  /** unknown: the evidence is mixed, so check before you repeat it */
  verdict: "rejected" | "unknown";
  reason: string;
}

export interface PageMessage {
  role: "alert" | "status";
  text: string;
}

export interface StepRequest {
  method: string;
  url: string;
  /** Null if no answer came */
  status: number | null;
}

export interface TargetBox {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Target {
  ref: string;
  role: string;
  name: string;
  box?: TargetBox;
  attributes?: Record<string, string | boolean>;
}

export interface ObservationTab {
  id: string;
  url: string;
  title: string;
  active: boolean;
  /** A page opened it, and it has not been active yet */
  new: boolean;
}

export interface ObservationDialog {
  type: string;
  message: string;
  handled: "accept" | "dismiss";
}

export interface ObservationDownload {
  id: string;
  filename: string;
  url: string;
  state: "in_progress" | "completed" | "failed";
  bytes: number;
  error?: string;
  /** True if a secret in it was masked */
  redacted?: boolean;
}

export interface ObservationNavigation {
  load_state: "loading" | "domcontentloaded" | "load";
  pending_requests: number;
  /** The last navigation gave a PDF */
  is_pdf: boolean;
}

export interface ObservationError {
  kind: string;
  message: string;
}

export interface ObservationScroll {
  above: number;
  below: number;
}

export interface ObservationScrollable {
  ref: string;
  above: number;
  below: number;
  left: number;
  right: number;
}

export interface ObservationPagination {
  next?: string;
  previous?: string;
  load_more?: string;
  pages?: string[];
}

export interface ObservationChallenge {
  kind: string;
  vendor: string;
  sitekey: string | null;
}

export interface ObservationSize {
  returned: number;
  total: number;
  estimated?: boolean;
}

export interface Observation {
  frame_id: string;
  url: string;
  title: string;
  /** Absent when tree_diff stands in its place */
  tree?: string;
  /** Removed lines start with -, added ones with + */
  tree_diff?: string;
  truncated: boolean;
  targets?: Target[];
  tabs: ObservationTab[];
  dialogs: ObservationDialog[];
  dialog_policy: "dismiss" | "accept";
  downloads: ObservationDownload[];
  navigation: ObservationNavigation;
  errors: ObservationError[];
  /** Alerts, status messages and toasts, also those that have gone again */
  messages: PageMessage[];
  outcome?: Outcome;
  scroll: ObservationScroll;
  scrollables: ObservationScrollable[];
  /** Those that the last observation did not show */
  new_refs: string[];
  /** Controls that something covers, such as a dialog */
  occluded_refs: string[];
  pagination: ObservationPagination | null;
  challenge: ObservationChallenge | null;
  /** For each bounded field, how much was returned of how much */
  sizes: Record<string, ObservationSize>;
  /** Whether every control in view was checked for a cover */
  occlusion_check: "full" | "partial" | "skipped";
  /** The names that {{secret:name}} may use in this session */
  secrets: string[];
}

export interface PreviewText {
  text: string;
  box: TargetBox;
}

export interface PreviewImage {
  mime_type: "image/jpeg";
  data: string;
}

export interface Preview {
  frame_id: string;
  url: string;
  title: string;
  /** Absent when tree_diff stands in its place */
  tree?: string;
  /** Removed lines start with -, added ones with + */
  tree_diff?: string;
  truncated: boolean;
  targets?: Target[];
  tabs: ObservationTab[];
  dialogs: ObservationDialog[];
  dialog_policy: "dismiss" | "accept";
  downloads: ObservationDownload[];
  navigation: ObservationNavigation;
  errors: ObservationError[];
  /** Alerts, status messages and toasts, also those that have gone again */
  messages: PageMessage[];
  outcome?: Outcome;
  scroll: ObservationScroll;
  scrollables: ObservationScrollable[];
  /** Those that the last observation did not show */
  new_refs: string[];
  /** Controls that something covers, such as a dialog */
  occluded_refs: string[];
  pagination: ObservationPagination | null;
  challenge: ObservationChallenge | null;
  /** For each bounded field, how much was returned of how much */
  sizes: Record<string, ObservationSize>;
  /** Whether every control in view was checked for a cover */
  occlusion_check: "full" | "partial" | "skipped";
  /** The names that {{secret:name}} may use in this session */
  secrets: string[];
  texts?: PreviewText[];
  image: PreviewImage;
}

export interface Snapshot {
  frame_id: string;
  tree: string;
  truncated: boolean;
}

export interface FindResult {
  matches: Target[];
  total: number;
}

export interface TextResult {
  text: string;
  truncated: boolean;
  total: number;
}

export interface Provenance {
  planCacheHit: boolean;
  /** Of the saved plan that an act followed or made; see /v1/plans */
  planId?: string;
  healApplied: boolean;
  /** Requests that a model worked on, repairs included */
  inferenceCalls: number;
  /** Null when no model ran */
  tier: "performance" | "sovereign" | null;
  /** cdp when the protocol fallback had to help the isolated world */
  world: "extension" | "cdp";
  requestId: string;
  durationMs: number;
  /** As the model's server reported them */
  inputTokens: number;
  outputTokens: number;
}

export interface Candidate {
  /** Opaque; recognises its element after a reload or in another session */
  encodedId: string | null;
  action: "click" | "type" | "select" | "press" | "scroll" | "navigate" | "upload" | "wait" | "check" | "drag" | "pdf";
  role: string;
  name?: string;
  description: string;
  value?: string;
  /** What a select offers */
  options?: string[];
}

export interface ObserveAnswerStatsConsent {
  /** The mode that applied */
  mode: "reject" | "accept" | "off";
  /** hidden: it went unanswered; left: it is still there */
  outcome: "none" | "rejected" | "accepted" | "hidden" | "left" | "skipped";
  /** The autoconsent rule, or "fallback" */
  handler?: string;
  reason?: string;
}

export interface ObserveAnswerStats {
  fidelity: "full" | "economy" | "lean";
  /** Lines of the reading at this fidelity, before any cut */
  lines: number;
  /** Their length as text */
  chars: number;
  /** Controls in the reading that can be acted on */
  controls: number;
  candidates: number;
  /** The candidates, the tree or the model's reading left something out */
  truncated: boolean;
  consent: ObserveAnswerStatsConsent;
}

export interface ObserveAnswer {
  candidates: Candidate[];
  url: string;
  stats: ObserveAnswerStats;
  tree?: string;
  provenance: Provenance;
}

export interface ActAnswerStepTo {
  /** Opaque; recognises its element after a reload or in another session */
  encodedId: string | null;
  role: string;
  name?: string;
  description: string;
}

export interface ActAnswerStepWithheld {
  kind: "gate" | "destination";
  risk: "delete" | "purchase" | "transfer" | "account" | "scheme" | "private_network" | "domain";
  /** Given in approve, it lets this control through once */
  approval?: string;
}

export interface ActAnswerStepDetails {
  effect: "none" | "unknown" | "done";
}

export interface ActAnswerStep {
  /** Opaque; recognises its element after a reload or in another session */
  encodedId: string | null;
  action: "click" | "type" | "select" | "press" | "scroll" | "navigate" | "upload" | "wait" | "check" | "drag" | "pdf";
  role: string;
  name?: string;
  description: string;
  value?: string;
  /** For check and click: the state to bring about */
  checked?: boolean;
  /** For click: 2 is a double click */
  count?: number;
  button?: "left" | "right" | "middle";
  /** Control, Shift, Alt or Meta */
  modifiers?: string[];
  /** For drag, beside to */
  position?: "before" | "after" | "on";
  dx?: number;
  dy?: number;
  to?: ActAnswerStepTo;
  ok: boolean;
  failure?: "element_not_found" | "not_actionable" | "timeout" | "navigated_away" | "error";
  withheld?: ActAnswerStepWithheld;
  /** The error code behind a failure of "error" */
  code?: string;
  /** Why it failed, was withheld or needed no click */
  message?: string;
  /** Whether a step that failed had an effect */
  details?: ActAnswerStepDetails;
  outcome?: Outcome;
  messages?: PageMessage[];
  dialogs?: ObservationDialog[];
  errors?: ObservationError[];
  /** The pages and script requests that it started */
  requests?: StepRequest[];
}

export interface ActAnswer {
  ok: boolean;
  steps: ActAnswerStep[];
  url: string;
  provenance: Provenance;
}

export interface ExtractWarning {
  /** A JSON Pointer into `data` */
  path: string;
  value: unknown;
  reason: string;
}

export interface ExtractSource {
  /** The page's own words around the value */
  text: string;
  /** What the page calls it, or its path in the page's structured data */
  label?: string;
}

export interface ExtractAnswer {
  data: unknown;
  url: string;
  /** Where on the page each value stands, by its JSON Pointer */
  sources: Record<string, ExtractSource>;
  /** Values that the page does not bear out, and fields that an extractor could not read */
  warnings?: ExtractWarning[];
  /** True when part of the page went unread */
  truncated?: boolean;
  provenance: Provenance;
}

export interface CredentialInfo {
  id: string;
  name: string;
  placeholder: string;
  /** Present when the credential has a TOTP secret */
  totp_placeholder?: string;
  allowed_origins: string[];
  created_at: string;
  updated_at: string;
}

export interface ProfileInfo {
  name: string;
  bytes: number;
  /** Typed in its sessions; a key needs them all to use it */
  credential_ids?: string[];
  created_at: string;
  updated_at: string;
}

export interface FileInfo {
  id: string;
  filename: string;
  bytes: number;
  content_type: string;
  created_at: string;
  /** True if a secret in it was masked */
  redacted?: boolean;
  /** Of the session that made it; a key needs them all */
  credential_ids?: string[];
}

export interface FileList {
  files: FileInfo[];
  has_more: boolean;
}

export interface RunError {
  code:
    | "invalid_request"
    | "unauthorized"
    | "quota_exceeded"
    | "forbidden"
    | "secret_not_allowed"
    | "destination_refused"
    | "withheld"
    | "not_found"
    | "stale_frame"
    | "conflict"
    | "outcome_unknown"
    | "session_closed"
    | "too_large"
    | "element_not_found"
    | "not_actionable"
    | "rejected"
    | "extractor_mismatch"
    | "rate_limited"
    | "capacity"
    | "internal"
    | "navigation_failed"
    | "inference_failed"
    | "inference_unavailable"
    | "unavailable"
    | "timeout"
    | "max_steps"
    | "no_progress"
    | "gave_up"
    | "unfinished"
    | "challenge"
    | "download_failed"
    | "interrupted"
    | "expectation_failed";
  message: string;
  details?: Record<string, unknown>;
}

export interface RunStepWithheld {
  kind: "gate" | "destination";
  risk: string;
}

export interface RunStepHealed {
  from: string;
  to: string;
}

export interface RunStep {
  /** Counts from 0 */
  index: number;
  /** The item's kind or the action's type; in a goal run also decide, done and give_up */
  type: string;
  /** Where the script has it, such as script[2].repeat.steps[0] */
  item?: string;
  description?: string;
  status: "running" | "succeeded" | "skipped" | "failed" | "interrupted";
  ok: boolean;
  error?: RunError;
  withheld?: RunStepWithheld;
  /** Extracted values that the page does not contain */
  warnings?: ExtractWarning[];
  /** Its target had changed, and was recognised */
  healed?: RunStepHealed;
  /** Of the active tab afterwards */
  url?: string;
  duration_ms?: number;
  outcome?: Outcome;
  messages?: PageMessage[];
  dialogs?: ObservationDialog[];
  errors?: ObservationError[];
  /** The pages and script requests that it started */
  requests?: StepRequest[];
}

export interface StepTrace {
  /** Counts from 0 */
  index: number;
  /** The item's kind or the action's type; in a goal run also decide, done and give_up */
  type: string;
  /** Where the script has it, such as script[2].repeat.steps[0] */
  item?: string;
  description?: string;
  status: "running" | "succeeded" | "skipped" | "failed" | "interrupted";
  ok: boolean;
  error?: RunError;
  withheld?: RunStepWithheld;
  /** Extracted values that the page does not contain */
  warnings?: ExtractWarning[];
  /** Its target had changed, and was recognised */
  healed?: RunStepHealed;
  /** Of the active tab afterwards */
  url?: string;
  duration_ms?: number;
  outcome?: Outcome;
  messages: PageMessage[];
  dialogs?: ObservationDialog[];
  errors?: ObservationError[];
  /** The pages and script requests that it started */
  requests: StepRequest[];
  /** The lines of the tree that went (-) and came (+) */
  tree_diff: string;
  /** A file's id */
  screenshot: string | null;
}

export interface RecordedScript {
  /** A body for POST /v1/runs or an automation, once it has variables */
  run: Record<string, unknown>;
  warnings: string[];
}

export interface AutomationInput {
  name: string;
  type: "text" | "list";
  /** False if the saved variables have a value for it */
  required: boolean;
}

export interface RunFile {
  id: string;
  filename: string;
  bytes: number;
}

export interface RunUsage {
  steps: number;
  browser_seconds: number;
  inference_calls: number;
  input_tokens: number;
  output_tokens: number;
}

export interface CallbackState {
  url: string;
  state: "pending" | "delivered" | "failed" | "unchanged";
  attempts: number;
  last_status?: number;
  last_error?: string;
  next_attempt_at?: string;
}

export interface RunSummaryWaitingControl {
  role: string;
  name: string;
  context: string;
  risks: ("delete" | "purchase" | "transfer" | "account")[];
}

export interface RunSummaryWaitingValue {
  label: string;
  value: string;
}

export interface RunSummaryWaiting {
  reason: "ask" | "withheld" | "challenge";
  prompt: string;
  /** A page for a person, good for this one question. A key needs execute to see it */
  resume_url?: string;
  expires_at: string;
  /** The origin of the page that the browser is on */
  site: string;
  secret?: boolean;
  control?: RunSummaryWaitingControl;
  /** Of the control's form */
  values?: RunSummaryWaitingValue[];
  challenge?: ObservationChallenge;
  /** A file's id */
  screenshot?: string;
}

export interface RunSummary {
  id: string;
  status: "queued" | "running" | "waiting" | "succeeded" | "failed" | "cancelled";
  /** The page that its last step ended on, without its query */
  url?: string;
  session_id: string | null;
  automation_id: string | null;
  automation_version?: number;
  created_at: string;
  started_at: string | null;
  finished_at: string | null;
  /** What the run downloaded, as Workspace files */
  files: RunFile[];
  error: RunError | null;
  /** Reasons to think that the result is incomplete */
  warnings: string[];
  usage: RunUsage;
  waiting?: RunSummaryWaiting;
  /** This failure has paused its automation's schedule */
  schedule_paused?: boolean;
  callback: CallbackState | null;
}

export interface RunInfoChangesChanged {
  key?: unknown;
  before: unknown;
  after: unknown;
}

export interface RunInfoChanges {
  added: unknown[];
  changed: RunInfoChangesChanged[];
  removed: unknown[];
}

export interface RunInfo {
  id: string;
  status: "queued" | "running" | "waiting" | "succeeded" | "failed" | "cancelled";
  /** The page that its last step ended on, without its query */
  url?: string;
  session_id: string | null;
  automation_id: string | null;
  automation_version?: number;
  created_at: string;
  started_at: string | null;
  finished_at: string | null;
  /** What the run downloaded, as Workspace files */
  files: RunFile[];
  error: RunError | null;
  /** Reasons to think that the result is incomplete */
  warnings: string[];
  usage: RunUsage;
  waiting?: RunSummaryWaiting;
  /** This failure has paused its automation's schedule */
  schedule_paused?: boolean;
  callback: CallbackState | null;
  steps: RunStep[];
  /** The last result; null until there is one */
  output: unknown;
  outputs: Record<string, unknown>;
  /** With notify: how its output differs from the last successful run's */
  changes?: RunInfoChanges;
  /** Of a run that failed */
  last_observation?: Observation;
}

export interface RunAccepted {
  id: string;
  status: "queued" | "running" | "waiting" | "succeeded" | "failed" | "cancelled";
  /** Verifies the callback; shown only here */
  callback_secret?: string;
}

export interface RunList {
  runs: RunSummary[];
  has_more: boolean;
}

export interface AutomationSummarySchedule {
  cron: string;
  timezone?: string;
}

export interface AutomationSummaryNotify {
  on: string;
  output: string;
  key?: string;
}

export interface AutomationSummary {
  id: string;
  name: string;
  auth: "standard" | "github" | "token";
  once_per_payload: boolean;
  trigger_url: string;
  created_at: string;
  /** Counts its changes, from 1 */
  version: number;
  updated_at: string;
  inputs: AutomationInput[];
  schedule: AutomationSummarySchedule | null;
  next_run_at: string | null;
  paused: boolean;
  paused_because?: string;
  notify: AutomationSummaryNotify | null;
}

export interface AutomationInfoTick {
  at: string;
  outcome: "started" | "skipped";
  /** The run that it started, or that was still going */
  run_id: string;
}

export interface AutomationInfo {
  id: string;
  name: string;
  auth: "standard" | "github" | "token";
  once_per_payload: boolean;
  trigger_url: string;
  created_at: string;
  /** Counts its changes, from 1 */
  version: number;
  updated_at: string;
  inputs: AutomationInput[];
  schedule: AutomationSummarySchedule | null;
  next_run_at: string | null;
  paused: boolean;
  paused_because?: string;
  notify: AutomationSummaryNotify | null;
  /** The saved body of the run */
  run: Record<string, unknown>;
  /** Its schedule's last 20, newest first */
  ticks: AutomationInfoTick[];
  /** What a goal replays before it asks a model */
  learned_script?: Record<string, unknown>[];
}

export interface AutomationCreated {
  id: string;
  name: string;
  auth: "standard" | "github" | "token";
  once_per_payload: boolean;
  trigger_url: string;
  created_at: string;
  /** Counts its changes, from 1 */
  version: number;
  updated_at: string;
  inputs: AutomationInput[];
  schedule: AutomationSummarySchedule | null;
  next_run_at: string | null;
  paused: boolean;
  paused_because?: string;
  notify: AutomationSummaryNotify | null;
  /** The saved body of the run */
  run: Record<string, unknown>;
  /** Its schedule's last 20, newest first */
  ticks: AutomationInfoTick[];
  /** What a goal replays before it asks a model */
  learned_script?: Record<string, unknown>[];
  /** Authenticates deliveries and verifies callbacks; shown only here */
  secret: string;
}

export interface AutomationList {
  automations: AutomationSummary[];
  has_more: boolean;
}

export interface PlanInfoStep {
  action: "click" | "type" | "select" | "press" | "scroll" | "navigate" | "upload" | "wait" | "check" | "drag" | "pdf";
  role?: string;
  name?: string;
}

export interface PlanInfo {
  /** As in an act's provenance.planId */
  id: string;
  /** Where it starts, with * in place of a record's id */
  page: string;
  /** The names that its instruction uses */
  variables: string[];
  steps: PlanInfoStep[];
  /** Of the session that it was made in */
  credential_ids: string[];
  created_at: string;
  expires_at: string;
}

export interface PlanList {
  plans: PlanInfo[];
  has_more: boolean;
}

export interface KeyInfo {
  id: string;
  name: string;
  scopes: ("read" | "execute" | "inference" | "vault" | "manage" | "admin")[];
  /** null for all of the account's */
  credential_ids: string[] | null;
  created_at: string;
}

export interface IssuedKey {
  id: string;
  name: string;
  scopes: ("read" | "execute" | "inference" | "vault" | "manage" | "admin")[];
  /** null for all of the account's */
  credential_ids: string[] | null;
  created_at: string;
  /** Shown only in this answer */
  key: string;
}

export interface GrantInfo {
  id: string;
  /** What the MCP client calls itself; nobody has verified it */
  client_name: string;
  /** Where the access was sent */
  redirect_uri: string;
  /** The key that signed in. The grant ends with it */
  key_id: string;
  scopes: ("read" | "execute" | "inference")[];
  created_at: string;
  /** Moves on while it is used; null until the client takes it up */
  expires_at: string | null;
}

export interface DiagnosticsRedis {
  ok: boolean;
  round_trip_ms: number;
}

export interface DiagnosticsPerformance {
  /** null when the tier has none, or its settings are faulty */
  model: string | null;
  /** What is wrong with its settings */
  fault?: string;
}

export interface Diagnostics {
  /** Served by npm start */
  local: boolean;
  allow_private_network: boolean;
  /** A value written and read back just now; null without Redis */
  redis: DiagnosticsRedis | null;
  performance: DiagnosticsPerformance;
  sovereign: DiagnosticsPerformance;
}

export interface Quantities {
  requests: number;
  browser_seconds: number;
  inference_calls: number;
  input_tokens: number;
  output_tokens: number;
}

export interface UsageReportTotals {
  requests: number;
  browser_seconds: number;
  inference_calls: number;
  input_tokens: number;
  output_tokens: number;
  cost: number;
}

export interface UsageReportDay {
  requests: number;
  browser_seconds: number;
  inference_calls: number;
  input_tokens: number;
  output_tokens: number;
  cost: number;
  date: string;
}

export interface UsageReport {
  from: string;
  to: string;
  totals: UsageReportTotals;
  /** Days with any usage, oldest first */
  days: UsageReportDay[];
  /** The price of one of each */
  prices: Quantities;
  /** What the account's files hold at present */
  storage_bytes: number;
}

export interface Callback {
  id: string;
  status: "queued" | "running" | "waiting" | "succeeded" | "failed" | "cancelled";
  /** The page that its last step ended on, without its query */
  url?: string;
  session_id: string | null;
  automation_id: string | null;
  automation_version?: number;
  created_at: string;
  started_at: string | null;
  finished_at: string | null;
  /** What the run downloaded, as Workspace files */
  files: RunFile[];
  error: RunError | null;
  /** Reasons to think that the result is incomplete */
  warnings: string[];
  usage: RunUsage;
  waiting?: RunSummaryWaiting;
  /** This failure has paused its automation's schedule */
  schedule_paused?: boolean;
  steps: RunStep[];
  /** The last result; null until there is one */
  output: unknown;
  outputs: Record<string, unknown>;
  /** With notify: how its output differs from the last successful run's */
  changes?: RunInfoChanges;
  /** Such as run.succeeded */
  type: string;
  timestamp: string;
}

export interface ReadAnswer {
  url: string;
  title: string;
  /** For markdown, text and tree */
  content?: string;
  /** For screenshot and pdf */
  file?: FileInfo;
  truncated: boolean;
}

export interface ExtractorField {
  /** A JSON Pointer into `data`, with "*" for the items of a list */
  path: string;
  /** Its strongest rule, in words. Null if none was learned */
  rule: string | null;
}

export interface ExampleWarning {
  /** A JSON Pointer into `data` */
  path: string;
  value: unknown;
  reason: string;
  /** Its index in `examples` */
  example: number;
}

export interface ExtractorSummary {
  id: string;
  name: string | null;
  created_at: string;
  updated_at: string;
  /** Those behind its examples. A limited key needs them all */
  credential_ids?: string[];
}

export interface ExtractorInfoExample {
  url: string;
  data: unknown;
}

export interface ExtractorInfo {
  id: string;
  name: string | null;
  created_at: string;
  updated_at: string;
  /** Those behind its examples. A limited key needs them all */
  credential_ids?: string[];
  schema: Schema;
  examples: ExtractorInfoExample[];
  fields: ExtractorField[];
  /** Where the rules do not reproduce an example */
  warnings: ExampleWarning[];
}

export interface ExtractorList {
  extractors: ExtractorSummary[];
  has_more: boolean;
}

export interface BrowserOptionsViewport {
  width: number;
  height: number;
}

export interface BrowserOptionsHttpAuth {
  username: string;
  credential_id: string;
}

export interface BrowserOptionsGeolocation {
  latitude: number;
  longitude: number;
}

export interface BrowserOptions {
  /** The page to open first */
  url?: string;
  ttl_seconds?: number;
  credential_ids?: string[];
  viewport?: BrowserOptionsViewport;
  locale?: string;
  timezone?: string;
  allowed_domains?: string[];
  blocked_domains?: string[];
  allow_risks?: ("delete" | "purchase" | "transfer" | "account")[];
  input?: "synthetic" | "trusted";
  profile?: string;
  file_ids?: string[];
  /** Answers Basic challenges from the credential's origins */
  http_auth?: BrowserOptionsHttpAuth;
  ignore_certificate_errors?: boolean;
  geolocation?: BrowserOptionsGeolocation;
  tier?: "performance" | "sovereign";
  /** Places the session object only, not the browser */
  region?: "wnam" | "enam" | "sam" | "weur" | "eeur" | "apac" | "apac-ne" | "apac-se" | "oc" | "afr" | "me" | "eu";
}

export interface SessionOptionsHttpAuth {
  username: string;
  credentialId: string;
}

export interface SessionOptions {
  /** The page to open first */
  url?: string;
  viewport?: BrowserOptionsViewport;
  locale?: string;
  timezone?: string;
  input?: "synthetic" | "trusted";
  profile?: string;
  geolocation?: BrowserOptionsGeolocation;
  tier?: "performance" | "sovereign";
  /** Places the session object only, not the browser */
  region?: "wnam" | "enam" | "sam" | "weur" | "eeur" | "apac" | "apac-ne" | "apac-se" | "oc" | "afr" | "me" | "eu";
  ttlSeconds?: number;
  credentialIds?: string[];
  allowedDomains?: string[];
  blockedDomains?: string[];
  allowRisks?: ("delete" | "purchase" | "transfer" | "account")[];
  fileIds?: string[];
  httpAuth?: SessionOptionsHttpAuth | BrowserOptionsHttpAuth;
  ignoreCertificateErrors?: boolean;
}

export interface BrowserChange {
  /** The session then ends this long from now */
  ttl_seconds?: number;
  /** More Workspace files that upload may use */
  file_ids?: string[];
}

export interface SessionChange {
  /** The session then ends this long from now */
  ttlSeconds?: number;
  /** More Workspace files that upload may use */
  fileIds?: string[];
}

export interface ObserveRequest {
  /** What to look for. Without it no model is called */
  instruction?: string;
  /** All text; controls, headings and labels (default); controls only */
  fidelity?: "full" | "economy" | "lean";
  /** An encodedId, ref, landmark role or CSS selector */
  scope?: string;
  includeTree?: boolean;
  /** What to do with a cookie banner; reject by default */
  consent?: "reject" | "accept" | "off";
  /** For the whole call; 30,000 by default */
  timeoutMs?: number;
}

export interface StepInputTo {
  /** From observe or act; or a ref; or null, to go by name */
  encodedId?: string | null;
  role?: string;
  name?: string | null;
  description?: string;
}

export interface StepInput {
  action: "click" | "type" | "select" | "press" | "scroll" | "navigate" | "upload" | "wait" | "check" | "drag" | "pdf";
  /** From observe or act; or a ref; or null, to go by name */
  encodedId?: string | null;
  role?: string;
  name?: string | null;
  description?: string;
  /** For check and click: the state to bring about */
  checked?: boolean;
  /** For click: 2 is a double click */
  count?: number;
  button?: "left" | "right" | "middle";
  /** Control, Shift, Alt or Meta */
  modifiers?: string[];
  /** For drag, beside to */
  position?: "before" | "after" | "on";
  dx?: number;
  dy?: number;
  /** Where a drag ends; a candidate will do */
  to?: StepInputTo;
  /** The text, option, key, pixels, milliseconds, file id or URL that the action needs */
  value?: string | number | null;
  /** Ignored, so that an answer's steps can be sent back as they are */
  options?: unknown;
  /** Ignored, so that an answer's steps can be sent back as they are */
  ok?: unknown;
  /** Ignored, so that an answer's steps can be sent back as they are */
  failure?: unknown;
  /** Ignored, so that an answer's steps can be sent back as they are */
  withheld?: unknown;
  /** Ignored, so that an answer's steps can be sent back as they are */
  code?: unknown;
  /** Ignored, so that an answer's steps can be sent back as they are */
  message?: unknown;
  /** Ignored, so that an answer's steps can be sent back as they are */
  outcome?: unknown;
  /** Ignored, so that an answer's steps can be sent back as they are */
  messages?: unknown;
  /** Ignored, so that an answer's steps can be sent back as they are */
  dialogs?: unknown;
  /** Ignored, so that an answer's steps can be sent back as they are */
  errors?: unknown;
  /** Ignored, so that an answer's steps can be sent back as they are */
  requests?: unknown;
  /** Ignored, so that an answer's steps can be sent back as they are */
  details?: unknown;
}

export interface ActRequest {
  /** What to do; a model plans it */
  instruction?: string;
  /** Replayed with no model */
  steps?: StepInput[];
  /** Values for {{name}} in the instruction or the steps */
  variables?: Record<string, unknown>;
  /** Credentials whose placeholders may resolve */
  credentialIds?: string[];
  /** Approvals of withheld steps. Each holds once, for 5 minutes, while its form's values are unchanged */
  approve?: string[];
  /** False neither reads nor saves a plan; true by default */
  cache?: boolean;
  /** For the whole call; 30,000 by default */
  timeoutMs?: number;
}

export interface ExtractRequest {
  /** What to take from the page */
  instruction?: string;
  /** JSON Schema that `data` will satisfy */
  schema?: Schema;
  /** A learned extractor's id, which reads the page with no model */
  extractor?: string;
  /** Lets link targets and image addresses into the result */
  includeLinks?: boolean;
  /** For the whole call; 30,000 by default */
  timeoutMs?: number;
  /** download: the session's latest, such as a PDF */
  source?: "page" | "download";
}

export interface NewCredential {
  name: string;
  /** Kept exactly as given, and never returned */
  value: string;
  allowed_origins: string[];
  /** Base32, or an otpauth:// URI; null for none */
  totp_secret?: string | null;
}

export interface CredentialChange {
  name?: string;
  /** Kept exactly as given, and never returned */
  value?: string;
  allowed_origins?: string[];
  /** Base32, or an otpauth:// URI; null for none */
  totp_secret?: string | null;
}

export interface RunTarget {
  role?: string;
  /** The whole name, in which * before a word stands for a count; for a link that merely navigates, whole words of it will do */
  name?: string;
  /** Words in the row, list item or card around the element; of a list, all */
  row?: string | string[];
  /** Whether row is any words there (default), a whole cell, or the row's first cell */
  row_match?: "words" | "cell" | "first_cell";
  /** Which of several matches, counting from 1 */
  nth?: number;
  /** With nth: how many matches there must be */
  of?: number;
  /** Lets name be whole words of a longer name */
  contains?: boolean;
  /** Match only the whole name of a link too */
  exact?: boolean;
}

export interface Condition {
  target?: RunTarget;
  /** Whole words of the target, or else of the page; * stands for any text */
  text?: string;
  /** A part of the address; * stands for any text */
  url?: string;
  /** All that the target holds */
  value?: string | number;
  state?:
    | "checked"
    | "unchecked"
    | "mixed"
    | "enabled"
    | "disabled"
    | "expanded"
    | "collapsed"
    | "selected"
    | "unselected"
    | "pressed"
    | "unpressed"
    | "readonly"
    | "required"
    | "invalid"
    | "valid"
    | "current"
    | "visible";
  /** The last action has started a download */
  download?: boolean;
  /** The target or the text must not be there; without those, the url */
  absent?: boolean;
  timeout_ms?: number;
}

export interface ScriptItemAction {
  type: string;
  target?: RunTarget;
  [field: string]: unknown;
}

export interface ScriptItemAsk {
  prompt: string;
  /** The answer is a credential of the page's origin: typed there, and never shown */
  secret?: boolean;
}

export interface ScriptItemRepeat {
  steps: ScriptItem[];
  /** Before each pass: go on only if this is present and enabled */
  while?: RunTarget;
  /** After each pass: click this and go on, if it is present and enabled */
  next?: RunTarget;
  /** The most passes to make */
  max?: number;
}

export interface ScriptItemForEach {
  /** Once for each enabled match */
  target?: RunTarget;
  /** Once for each entry of this list, such as {{lines}} */
  items?: string;
  /** The variable that holds the entry; "item" by default */
  as?: string;
  steps: ScriptItem[];
}

export interface ScriptItem {
  act?: ActRequest;
  extract?: ExtractRequest;
  /** An action's body without frame_id */
  action?: ScriptItemAction;
  /** Gives this element's value, or else its text */
  read?: RunTarget;
  /** Waits for a person's answer, which `as` names */
  ask?: ScriptItemAsk;
  expect?: Condition;
  if?: Condition;
  then?: ScriptItem[];
  else?: ScriptItem[];
  repeat?: ScriptItemRepeat;
  for_each?: ScriptItemForEach;
  /** The action's element, in place of a ref */
  target?: RunTarget;
  /** What the markup called the target, such as id=save. It backs up a rename, and finds nothing alone */
  known_by?: string[];
  /** Go on if this item cannot be done */
  optional?: boolean;
  /** Keeps the result in `outputs` under this name */
  as?: string;
  /** Lifts these for this item alone */
  allow_risks?: ("delete" | "purchase" | "transfer" | "account")[];
  /** How long to wait for the target or the condition */
  timeout_ms?: number;
}

export interface RunRequest {
  /** What a model is to achieve */
  goal?: string;
  script?: ScriptItem[];
  /** An open browser to borrow; without it the run opens its own */
  session_id?: string;
  /** Values for {{name}} and {{name.field}} */
  variables?: Record<string, unknown>;
  /** JSON Schema that a goal's `output` will satisfy */
  schema?: Schema;
  /** 100 for a script and 25 for a goal by default */
  max_steps?: number;
  /** Counted from when the run leaves the queue */
  timeout_seconds?: number;
  /** How long the run may wait for a browser */
  queue_timeout_seconds?: number;
  /** Receives the finished run as a signed POST */
  callback_url?: string;
  /** ask: wait for a person to approve a withheld step */
  on_withheld?: "fail" | "ask";
  /** ask: wait for a person to answer a challenge */
  on_challenge?: "fail" | "ask";
  /** fail: end with outcome_unknown at an action that the site may have turned down */
  on_doubt?: "continue" | "fail";
  /** How long each question may wait for its answer; 900 by default */
  wait_timeout_seconds?: number;
  /** Keep a screenshot of every step, and not only of one that fails */
  trace?: boolean;
  /** The page to open first */
  url?: string;
  ttl_seconds?: number;
  credential_ids?: string[];
  viewport?: BrowserOptionsViewport;
  locale?: string;
  timezone?: string;
  allowed_domains?: string[];
  blocked_domains?: string[];
  allow_risks?: ("delete" | "purchase" | "transfer" | "account")[];
  input?: "synthetic" | "trusted";
  profile?: string;
  file_ids?: string[];
  /** Answers Basic challenges from the credential's origins */
  http_auth?: BrowserOptionsHttpAuth;
  ignore_certificate_errors?: boolean;
  geolocation?: BrowserOptionsGeolocation;
  tier?: "performance" | "sovereign";
  /** Places the session object only, not the browser */
  region?: "wnam" | "enam" | "sam" | "weur" | "eeur" | "apac" | "apac-ne" | "apac-se" | "oc" | "afr" | "me" | "eu";
}

export interface RecordRequest {
  /** The example's values by name; each becomes a {{variable}} */
  inputs?: Record<string, unknown>;
}

export interface ResumeRequest {
  /** The answer to an ask */
  value?: string | number;
  /** false ends the run */
  approve?: boolean;
}

export interface AutomationRequestSchedule {
  /** Minute, hour, day, month and weekday; seconds may come first */
  cron: string;
  /** UTC by default */
  timezone?: string;
}

export interface AutomationRequestNotify {
  on: "change";
  /** A name that the script keeps with `as`, or "output" */
  output: string;
  /** The field that tells a list's rows apart */
  key?: string;
}

export interface AutomationRequest {
  name: string;
  run: RunRequest;
  schedule?: AutomationRequestSchedule;
  notify?: AutomationRequestNotify;
  /** How a delivery proves that it knows the secret */
  auth?: "standard" | "github" | "token";
  /** A body that has been seen before starts no second run; by default true for github */
  once_per_payload?: boolean;
}

export interface AutomationChange {
  name?: string;
  run?: RunRequest;
  schedule?: AutomationRequestSchedule | null;
  notify?: AutomationRequestNotify | null;
  auth?: "standard" | "github" | "token";
  /** A body that has been seen before starts no second run; by default true for github */
  once_per_payload?: boolean;
  /** Stops or starts its schedule */
  paused?: boolean;
  /** Refuse the change unless this is still the version */
  version?: number;
}

export interface ListingQuery {
  limit?: number;
  /** The last id of the previous page */
  before?: string;
}

export interface RunListQuery {
  limit?: number;
  /** The last id of the previous page */
  before?: string;
  status?: "queued" | "running" | "waiting" | "succeeded" | "failed" | "cancelled";
  automation_id?: string;
}

export interface NewKey {
  name: string;
  scopes: ("read" | "execute" | "inference" | "vault" | "manage" | "admin")[];
  /** The only credentials that the key may use */
  credential_ids?: string[] | null;
}

export interface UsageQuery {
  /** The first UTC day; by default the first of the month */
  from?: string;
  /** The last UTC day, included; by default today */
  to?: string;
}

export interface ReadRequest {
  /** A page, a PDF or a text file */
  url?: string;
  /** In place of url: a PDF, text or HTML file of the Workspace, such as a download */
  file_id?: string;
  format?: "markdown" | "text" | "tree" | "screenshot" | "pdf";
  /** Leaves out navigation and boilerplate */
  main_only?: boolean;
  max_chars?: number;
  /** Characters to skip, for reading on */
  offset?: number;
  ttl_seconds?: number;
  credential_ids?: string[];
  viewport?: BrowserOptionsViewport;
  locale?: string;
  timezone?: string;
  allowed_domains?: string[];
  blocked_domains?: string[];
  allow_risks?: ("delete" | "purchase" | "transfer" | "account")[];
  input?: "synthetic" | "trusted";
  profile?: string;
  file_ids?: string[];
  /** Answers Basic challenges from the credential's origins */
  http_auth?: BrowserOptionsHttpAuth;
  ignore_certificate_errors?: boolean;
  geolocation?: BrowserOptionsGeolocation;
  tier?: "performance" | "sovereign";
  /** Places the session object only, not the browser */
  region?: "wnam" | "enam" | "sam" | "weur" | "eeur" | "apac" | "apac-ne" | "apac-se" | "oc" | "afr" | "me" | "eu";
}

export interface ExtractOnceRequest {
  /** A page, a PDF or a text file */
  url?: string;
  /** In place of url: a PDF, text or HTML file of the Workspace, such as a download */
  file_id?: string;
  /** What to take from the page */
  instruction?: string;
  /** JSON Schema that `data` will satisfy */
  schema?: Schema;
  /** A learned extractor's id, which reads the page with no model */
  extractor?: string;
  /** Lets link targets and image addresses into the result */
  include_links?: boolean;
  /** For the whole call; 30,000 by default */
  timeout_ms?: number;
  ttl_seconds?: number;
  credential_ids?: string[];
  viewport?: BrowserOptionsViewport;
  locale?: string;
  timezone?: string;
  allowed_domains?: string[];
  blocked_domains?: string[];
  allow_risks?: ("delete" | "purchase" | "transfer" | "account")[];
  input?: "synthetic" | "trusted";
  profile?: string;
  file_ids?: string[];
  /** Answers Basic challenges from the credential's origins */
  http_auth?: BrowserOptionsHttpAuth;
  ignore_certificate_errors?: boolean;
  geolocation?: BrowserOptionsGeolocation;
  tier?: "performance" | "sovereign";
  /** Places the session object only, not the browser */
  region?: "wnam" | "enam" | "sam" | "weur" | "eeur" | "apac" | "apac-ne" | "apac-se" | "oc" | "afr" | "me" | "eu";
}

export interface ExtractorExample {
  /** A page, a PDF or a text file */
  url?: string;
  /** In place of url: a PDF, text or HTML file of the Workspace, such as a download */
  file_id?: string;
  /** In place of url: the page that this open browser shows */
  session_id?: string;
  /** What to get from this page. Without it, a model reads the page once */
  data?: unknown;
}

export interface ExtractorRequest {
  name?: string;
  /** JSON Schema that names the fields */
  schema: Schema;
  examples: ExtractorExample[];
  ttl_seconds?: number;
  credential_ids?: string[];
  viewport?: BrowserOptionsViewport;
  locale?: string;
  timezone?: string;
  allowed_domains?: string[];
  blocked_domains?: string[];
  allow_risks?: ("delete" | "purchase" | "transfer" | "account")[];
  input?: "synthetic" | "trusted";
  profile?: string;
  file_ids?: string[];
  /** Answers Basic challenges from the credential's origins */
  http_auth?: BrowserOptionsHttpAuth;
  ignore_certificate_errors?: boolean;
  geolocation?: BrowserOptionsGeolocation;
  tier?: "performance" | "sovereign";
  /** Places the session object only, not the browser */
  region?: "wnam" | "enam" | "sam" | "weur" | "eeur" | "apac" | "apac-ne" | "apac-se" | "oc" | "afr" | "me" | "eu";
}

export interface ExamplesRequest {
  examples?: ExtractorExample[];
  /** A page, a PDF or a text file */
  url?: string;
  /** In place of url: a PDF, text or HTML file of the Workspace, such as a download */
  file_id?: string;
  /** In place of url: the page that this open browser shows */
  session_id?: string;
  /** What to get from this page. Without it, a model reads the page once */
  data?: unknown;
  ttl_seconds?: number;
  credential_ids?: string[];
  viewport?: BrowserOptionsViewport;
  locale?: string;
  timezone?: string;
  allowed_domains?: string[];
  blocked_domains?: string[];
  allow_risks?: ("delete" | "purchase" | "transfer" | "account")[];
  input?: "synthetic" | "trusted";
  profile?: string;
  file_ids?: string[];
  /** Answers Basic challenges from the credential's origins */
  http_auth?: BrowserOptionsHttpAuth;
  ignore_certificate_errors?: boolean;
  geolocation?: BrowserOptionsGeolocation;
  tier?: "performance" | "sovereign";
  /** Places the session object only, not the browser */
  region?: "wnam" | "enam" | "sam" | "weur" | "eeur" | "apac" | "apac-ne" | "apac-se" | "oc" | "afr" | "me" | "eu";
}

export interface ObserveOptions {
  boxes?: boolean;
  attributes?: boolean;
  diff?: boolean;
  max_chars?: number;
  scope?: string;
}

export interface DragAtPoint {
  x: number;
  y: number;
}

export interface FillField {
  ref: string;
  value: string | number | boolean | string[];
  /** [start, end] spans of the text in which placeholders are plain text */
  literal_ranges?: number[][];
}

export interface ActionParams {
  click: ObserveOptions & {
    ref: string;
    count?: number;
    button?: "left" | "right" | "middle";
    modifiers?: ("Control" | "Shift" | "Alt" | "Meta")[];
    input?: "synthetic" | "trusted";
  };
  hover: ObserveOptions & {
    ref: string;
  };
  type: ObserveOptions & {
    ref: string;
    /** May hold {{secret:name}} and {{totp:name}} */
    text: string;
    /** One key at a time */
    slowly?: boolean;
    submit?: boolean;
    /** [start, end] spans of the text in which placeholders are plain text */
    literal_ranges?: number[][];
  };
  select: ObserveOptions & {
    ref: string;
    values: string[];
  };
  press: ObserveOptions & {
    key: string;
    ref?: string;
  };
  scroll: ObserveOptions & {
    delta_y?: number;
    delta_x?: number;
    ref?: string;
  };
  click_at: ObserveOptions & {
    x: number;
    y: number;
    count?: number;
    button?: "left" | "right" | "middle";
    modifiers?: ("Control" | "Shift" | "Alt" | "Meta")[];
    input?: "synthetic" | "trusted";
  };
  insert_text: ObserveOptions & {
    /** May hold {{secret:name}} and {{totp:name}} */
    text: string;
    /** [start, end] spans of the text in which placeholders are plain text */
    literal_ranges?: number[][];
  };
  wait: ObserveOptions & {
    state?: "domcontentloaded" | "load" | "networkidle";
    ms?: number;
    text?: string;
    text_gone?: string;
  };
  navigate: ObserveOptions & {
    url: string;
  };
  back: ObserveOptions;
  forward: ObserveOptions;
  reload: ObserveOptions;
  switch_tab: ObserveOptions & {
    /** An id from the observation's tabs */
    tab: string;
  };
  close_tab: ObserveOptions & {
    /** An id from the observation's tabs */
    tab?: string;
  };
  new_tab: ObserveOptions & {
    url?: string;
  };
  dialog_policy: ObserveOptions & {
    policy: "dismiss" | "accept";
    prompt_text?: string;
  };
  find: {
    text?: string;
    role?: string;
    name?: string;
    /** Words in its row or card */
    row?: string | string[];
    row_match?: "words" | "cell" | "first_cell";
    /** 50 by default */
    max?: number;
  };
  text: {
    format?: "text" | "markdown";
    max_chars?: number;
    /** Characters to skip, for reading on */
    offset?: number;
  };
  upload: ObserveOptions & {
    ref: string;
    file_ids: string[];
  };
  drag: ObserveOptions & {
    ref: string;
    to_ref?: string;
    position?: "before" | "after" | "on";
    dx?: number;
    dy?: number;
  };
  drag_at: ObserveOptions & {
    points: DragAtPoint[];
  };
  check: ObserveOptions & {
    ref: string;
    checked: boolean;
  };
  fill: ObserveOptions & {
    fields: FillField[];
    submit?: boolean;
  };
  pdf: ObserveOptions;
}

export interface ActionResults {
  click: Observation;
  hover: Observation;
  type: Observation;
  select: Observation;
  press: Observation;
  scroll: Observation;
  click_at: Observation;
  insert_text: Observation;
  wait: Observation;
  navigate: Observation;
  back: Observation;
  forward: Observation;
  reload: Observation;
  switch_tab: Observation;
  close_tab: Observation;
  new_tab: Observation;
  dialog_policy: Observation;
  find: FindResult;
  text: TextResult;
  upload: Observation;
  drag: Observation;
  drag_at: Observation;
  check: Observation;
  fill: Observation;
  pdf: Observation;
}

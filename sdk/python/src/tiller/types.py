# Written by `npm run generate` from the service's schemas. Do not edit.
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, TypedDict

ServiceErrorCode = Literal["invalid_request", "unauthorized", "quota_exceeded", "forbidden", "secret_not_allowed", "destination_refused", "withheld", "not_found", "stale_frame", "conflict", "outcome_unknown", "session_closed", "too_large", "element_not_found", "not_actionable", "rejected", "extractor_mismatch", "rate_limited", "capacity", "internal", "navigation_failed", "inference_failed", "inference_unavailable", "unavailable", "timeout"]


class BrowserInfo(TypedDict):
    id: str
    status: Literal["active", "closed"]
    url: NotRequired[str]
    """The page that it last went to, without its query. A list may be 20 s behind"""
    created_at: str
    expires_at: str
    closed_at: NotRequired[str]
    close_reason: NotRequired[Literal["closed", "expired", "browser_lost"]]
    close_cause: NotRequired[str]
    """Why the browser was lost, in words"""
    credential_ids: NotRequired[list[str]]
    """Attached to it, or behind its profile and files; a key needs them all to reach it"""
    warnings: NotRequired[list[str]]
    """Once it has closed: what of its profile was not saved"""


class SessionInfo(TypedDict):
    id: str
    status: Literal["active", "closed"]
    url: NotRequired[str]
    """The page that it last went to, without its query. A list may be 20 s behind"""
    createdAt: str
    expiresAt: str
    closedAt: NotRequired[str]
    closeReason: NotRequired[Literal["closed", "expired", "browser_lost"]]
    credentialIds: NotRequired[list[str]]
    """Attached to it, or behind its profile and files; a key needs them all to reach it"""
    warnings: NotRequired[list[str]]
    """Once it has closed: what of its profile was not saved"""


SessionEvent = dict[str, Any]


class Outcome(TypedDict):
    verdict: Literal["rejected", "unknown"]
    """unknown: the evidence is mixed, so check before you repeat it"""
    reason: str


class PageMessage(TypedDict):
    role: Literal["alert", "status"]
    text: str


class StepRequest(TypedDict):
    method: str
    url: str
    status: int | None
    """Null if no answer came"""


class TargetBox(TypedDict):
    x: float
    y: float
    width: float
    height: float


class Target(TypedDict):
    ref: str
    role: str
    name: str
    box: NotRequired[TargetBox]
    attributes: NotRequired[dict[str, str | bool]]


class ObservationTab(TypedDict):
    id: str
    url: str
    title: str
    active: bool
    new: bool
    """A page opened it, and it has not been active yet"""


class ObservationDialog(TypedDict):
    type: str
    message: str
    handled: Literal["accept", "dismiss"]


class ObservationDownload(TypedDict):
    id: str
    filename: str
    url: str
    state: Literal["in_progress", "completed", "failed"]
    bytes: int
    error: NotRequired[str]
    redacted: NotRequired[bool]
    """True if a secret in it was masked"""


class ObservationNavigation(TypedDict):
    load_state: Literal["loading", "domcontentloaded", "load"]
    pending_requests: int
    is_pdf: bool
    """The last navigation gave a PDF"""


class ObservationError(TypedDict):
    kind: str
    message: str


class ObservationScroll(TypedDict):
    above: float
    below: float


class ObservationScrollable(TypedDict):
    ref: str
    above: float
    below: float
    left: float
    right: float


class ObservationPagination(TypedDict):
    next: NotRequired[str]
    previous: NotRequired[str]
    load_more: NotRequired[str]
    pages: NotRequired[list[str]]


class ObservationChallenge(TypedDict):
    kind: str
    vendor: str
    sitekey: str | None


class ObservationSize(TypedDict):
    returned: int
    total: int
    estimated: NotRequired[bool]


class Observation(TypedDict):
    frame_id: str
    url: str
    title: str
    tree: NotRequired[str]
    """Absent when tree_diff stands in its place"""
    tree_diff: NotRequired[str]
    """Removed lines start with -, added ones with +"""
    truncated: bool
    targets: NotRequired[list[Target]]
    tabs: list[ObservationTab]
    dialogs: list[ObservationDialog]
    dialog_policy: Literal["dismiss", "accept"]
    downloads: list[ObservationDownload]
    navigation: ObservationNavigation
    errors: list[ObservationError]
    messages: list[PageMessage]
    """Alerts, status messages and toasts, also those that have gone again"""
    outcome: NotRequired[Outcome]
    scroll: ObservationScroll
    scrollables: list[ObservationScrollable]
    new_refs: list[str]
    """Those that the last observation did not show"""
    occluded_refs: list[str]
    """Controls that something covers, such as a dialog"""
    pagination: ObservationPagination | None
    challenge: ObservationChallenge | None
    sizes: dict[str, ObservationSize]
    """For each bounded field, how much was returned of how much"""
    occlusion_check: Literal["full", "partial", "skipped"]
    """Whether every control in view was checked for a cover"""
    secrets: list[str]
    """The names that {{secret:name}} may use in this session"""


class PreviewText(TypedDict):
    text: str
    box: TargetBox


class PreviewImage(TypedDict):
    mime_type: Literal["image/jpeg"]
    data: str


class Preview(TypedDict):
    frame_id: str
    url: str
    title: str
    tree: NotRequired[str]
    """Absent when tree_diff stands in its place"""
    tree_diff: NotRequired[str]
    """Removed lines start with -, added ones with +"""
    truncated: bool
    targets: NotRequired[list[Target]]
    tabs: list[ObservationTab]
    dialogs: list[ObservationDialog]
    dialog_policy: Literal["dismiss", "accept"]
    downloads: list[ObservationDownload]
    navigation: ObservationNavigation
    errors: list[ObservationError]
    messages: list[PageMessage]
    """Alerts, status messages and toasts, also those that have gone again"""
    outcome: NotRequired[Outcome]
    scroll: ObservationScroll
    scrollables: list[ObservationScrollable]
    new_refs: list[str]
    """Those that the last observation did not show"""
    occluded_refs: list[str]
    """Controls that something covers, such as a dialog"""
    pagination: ObservationPagination | None
    challenge: ObservationChallenge | None
    sizes: dict[str, ObservationSize]
    """For each bounded field, how much was returned of how much"""
    occlusion_check: Literal["full", "partial", "skipped"]
    """Whether every control in view was checked for a cover"""
    secrets: list[str]
    """The names that {{secret:name}} may use in this session"""
    texts: NotRequired[list[PreviewText]]
    image: PreviewImage


class Snapshot(TypedDict):
    frame_id: str
    tree: str
    truncated: bool


class FindResult(TypedDict):
    matches: list[Target]
    total: int


class TextResult(TypedDict):
    text: str
    truncated: bool
    total: int


class Provenance(TypedDict):
    planCacheHit: bool
    planId: NotRequired[str]
    """Of the saved plan that an act followed or made; see /v1/plans"""
    healApplied: bool
    inferenceCalls: int
    """Requests that a model worked on, repairs included"""
    tier: Literal["performance", "sovereign"] | None
    """Null when no model ran"""
    world: Literal["extension", "cdp"]
    """cdp when the protocol fallback had to help the isolated world"""
    requestId: str
    durationMs: float
    inputTokens: int
    """As the model's server reported them"""
    outputTokens: int


class Candidate(TypedDict):
    encodedId: str | None
    """Opaque; recognises its element after a reload or in another session"""
    action: Literal["click", "type", "select", "press", "scroll", "navigate", "upload", "wait", "check", "drag", "pdf"]
    role: str
    name: NotRequired[str]
    description: str
    value: NotRequired[str]
    options: NotRequired[list[str]]
    """What a select offers"""


class ObserveAnswerStatsConsent(TypedDict):
    mode: Literal["reject", "accept", "off"]
    """The mode that applied"""
    outcome: Literal["none", "rejected", "accepted", "hidden", "left", "skipped"]
    """hidden: it went unanswered; left: it is still there"""
    handler: NotRequired[str]
    """The autoconsent rule, or \"fallback\""""
    reason: NotRequired[str]


class ObserveAnswerStats(TypedDict):
    fidelity: Literal["full", "economy", "lean"]
    lines: int
    """Lines of the reading at this fidelity, before any cut"""
    chars: int
    """Their length as text"""
    controls: int
    """Controls in the reading that can be acted on"""
    candidates: int
    truncated: bool
    """The candidates, the tree or the model's reading left something out"""
    consent: ObserveAnswerStatsConsent


class ObserveAnswer(TypedDict):
    candidates: list[Candidate]
    url: str
    stats: ObserveAnswerStats
    tree: NotRequired[str]
    provenance: Provenance


class ActAnswerStepTo(TypedDict):
    encodedId: str | None
    """Opaque; recognises its element after a reload or in another session"""
    role: str
    name: NotRequired[str]
    description: str


class ActAnswerStepWithheld(TypedDict):
    kind: Literal["gate", "destination"]
    risk: Literal["delete", "purchase", "transfer", "account", "scheme", "private_network", "domain"]
    approval: NotRequired[str]
    """Given in approve, it lets this control through once"""


class ActAnswerStepDetails(TypedDict):
    effect: Literal["none", "unknown", "done"]


class ActAnswerStep(TypedDict):
    encodedId: str | None
    """Opaque; recognises its element after a reload or in another session"""
    action: Literal["click", "type", "select", "press", "scroll", "navigate", "upload", "wait", "check", "drag", "pdf"]
    role: str
    name: NotRequired[str]
    description: str
    value: NotRequired[str]
    checked: NotRequired[bool]
    """For check and click: the state to bring about"""
    count: NotRequired[int]
    """For click: 2 is a double click"""
    button: NotRequired[Literal["left", "right", "middle"]]
    modifiers: NotRequired[list[str]]
    """Control, Shift, Alt or Meta"""
    position: NotRequired[Literal["before", "after", "on"]]
    """For drag, beside to"""
    dx: NotRequired[float]
    dy: NotRequired[float]
    to: NotRequired[ActAnswerStepTo]
    ok: bool
    failure: NotRequired[Literal["element_not_found", "not_actionable", "timeout", "navigated_away", "error"]]
    withheld: NotRequired[ActAnswerStepWithheld]
    code: NotRequired[str]
    """The error code behind a failure of \"error\""""
    message: NotRequired[str]
    """Why it failed, was withheld or needed no click"""
    details: NotRequired[ActAnswerStepDetails]
    """Whether a step that failed had an effect"""
    outcome: NotRequired[Outcome]
    messages: NotRequired[list[PageMessage]]
    dialogs: NotRequired[list[ObservationDialog]]
    errors: NotRequired[list[ObservationError]]
    requests: NotRequired[list[StepRequest]]
    """The pages and script requests that it started"""


class ActAnswer(TypedDict):
    ok: bool
    steps: list[ActAnswerStep]
    url: str
    provenance: Provenance


class ExtractWarning(TypedDict):
    path: str
    """A JSON Pointer into `data`"""
    value: Any
    reason: str


class ExtractSource(TypedDict):
    text: str
    """The page's own words around the value"""
    label: NotRequired[str]
    """What the page calls it, or its path in the page's structured data"""


class CredentialInfo(TypedDict):
    id: str
    name: str
    placeholder: str
    totp_placeholder: NotRequired[str]
    """Present when the credential has a TOTP secret"""
    allowed_origins: list[str]
    created_at: str
    updated_at: str


class ProfileInfo(TypedDict):
    name: str
    bytes: int
    credential_ids: NotRequired[list[str]]
    """Typed in its sessions; a key needs them all to use it"""
    created_at: str
    updated_at: str


class FileInfo(TypedDict):
    id: str
    filename: str
    bytes: int
    content_type: str
    created_at: str
    redacted: NotRequired[bool]
    """True if a secret in it was masked"""
    credential_ids: NotRequired[list[str]]
    """Of the session that made it; a key needs them all"""


class FileList(TypedDict):
    files: list[FileInfo]
    has_more: bool


class RunError(TypedDict):
    code: Literal["invalid_request", "unauthorized", "quota_exceeded", "forbidden", "secret_not_allowed", "destination_refused", "withheld", "not_found", "stale_frame", "conflict", "outcome_unknown", "session_closed", "too_large", "element_not_found", "not_actionable", "rejected", "extractor_mismatch", "rate_limited", "capacity", "internal", "navigation_failed", "inference_failed", "inference_unavailable", "unavailable", "timeout", "max_steps", "no_progress", "gave_up", "unfinished", "challenge", "download_failed", "interrupted", "expectation_failed"]
    message: str
    details: NotRequired[dict[str, Any]]


class RunStepWithheld(TypedDict):
    kind: Literal["gate", "destination"]
    risk: str


RunStepHealed = TypedDict(
    "RunStepHealed",
    {
        "from": str,
        "to": str,
    },
)


class RunStep(TypedDict):
    index: int
    """Counts from 0"""
    type: str
    """The item's kind or the action's type; in a goal run also decide, done and give_up"""
    item: NotRequired[str]
    """Where the script has it, such as script[2].repeat.steps[0]"""
    description: NotRequired[str]
    status: Literal["running", "succeeded", "skipped", "failed", "interrupted"]
    ok: bool
    error: NotRequired[RunError]
    withheld: NotRequired[RunStepWithheld]
    warnings: NotRequired[list[ExtractWarning]]
    """Extracted values that the page does not contain"""
    healed: NotRequired[RunStepHealed]
    """Its target had changed, and was recognised"""
    url: NotRequired[str]
    """Of the active tab afterwards"""
    duration_ms: NotRequired[float]
    outcome: NotRequired[Outcome]
    messages: NotRequired[list[PageMessage]]
    dialogs: NotRequired[list[ObservationDialog]]
    errors: NotRequired[list[ObservationError]]
    requests: NotRequired[list[StepRequest]]
    """The pages and script requests that it started"""


class StepTrace(TypedDict):
    index: int
    """Counts from 0"""
    type: str
    """The item's kind or the action's type; in a goal run also decide, done and give_up"""
    item: NotRequired[str]
    """Where the script has it, such as script[2].repeat.steps[0]"""
    description: NotRequired[str]
    status: Literal["running", "succeeded", "skipped", "failed", "interrupted"]
    ok: bool
    error: NotRequired[RunError]
    withheld: NotRequired[RunStepWithheld]
    warnings: NotRequired[list[ExtractWarning]]
    """Extracted values that the page does not contain"""
    healed: NotRequired[RunStepHealed]
    """Its target had changed, and was recognised"""
    url: NotRequired[str]
    """Of the active tab afterwards"""
    duration_ms: NotRequired[float]
    outcome: NotRequired[Outcome]
    messages: list[PageMessage]
    dialogs: NotRequired[list[ObservationDialog]]
    errors: NotRequired[list[ObservationError]]
    requests: list[StepRequest]
    """The pages and script requests that it started"""
    tree_diff: str
    """The lines of the tree that went (-) and came (+)"""
    screenshot: str | None
    """A file's id"""


class RecordedScript(TypedDict):
    run: dict[str, Any]
    """A body for POST /v1/runs or an automation, once it has variables"""
    warnings: list[str]


class AutomationInput(TypedDict):
    name: str
    type: Literal["text", "list"]
    required: bool
    """False if the saved variables have a value for it"""


class RunFile(TypedDict):
    id: str
    filename: str
    bytes: int


class RunUsage(TypedDict):
    steps: int
    browser_seconds: float
    inference_calls: int
    input_tokens: int
    output_tokens: int


class CallbackState(TypedDict):
    url: str
    state: Literal["pending", "delivered", "failed", "unchanged"]
    attempts: int
    last_status: NotRequired[int]
    last_error: NotRequired[str]
    next_attempt_at: NotRequired[str]


class RunSummaryWaitingControl(TypedDict):
    role: str
    name: str
    context: str
    risks: list[Literal["delete", "purchase", "transfer", "account"]]


class RunSummaryWaitingValue(TypedDict):
    label: str
    value: str


class RunSummaryWaiting(TypedDict):
    reason: Literal["ask", "withheld", "challenge"]
    prompt: str
    resume_url: NotRequired[str]
    """A page for a person, good for this one question. A key needs execute to see it"""
    expires_at: str
    site: str
    """The origin of the page that the browser is on"""
    secret: NotRequired[bool]
    control: NotRequired[RunSummaryWaitingControl]
    values: NotRequired[list[RunSummaryWaitingValue]]
    """Of the control's form"""
    challenge: NotRequired[ObservationChallenge]
    screenshot: NotRequired[str]
    """A file's id"""


class RunSummary(TypedDict):
    id: str
    status: Literal["queued", "running", "waiting", "succeeded", "failed", "cancelled"]
    url: NotRequired[str]
    """The page that its last step ended on, without its query"""
    session_id: str | None
    automation_id: str | None
    automation_version: NotRequired[int]
    created_at: str
    started_at: str | None
    finished_at: str | None
    files: list[RunFile]
    """What the run downloaded, as Workspace files"""
    error: RunError | None
    warnings: list[str]
    """Reasons to think that the result is incomplete"""
    usage: RunUsage
    waiting: NotRequired[RunSummaryWaiting]
    schedule_paused: NotRequired[bool]
    """This failure has paused its automation's schedule"""
    callback: CallbackState | None


class RunInfoChangesChanged(TypedDict):
    key: NotRequired[Any]
    before: Any
    after: Any


class RunInfoChanges(TypedDict):
    added: list[Any]
    changed: list[RunInfoChangesChanged]
    removed: list[Any]


class RunInfo(TypedDict):
    id: str
    status: Literal["queued", "running", "waiting", "succeeded", "failed", "cancelled"]
    url: NotRequired[str]
    """The page that its last step ended on, without its query"""
    session_id: str | None
    automation_id: str | None
    automation_version: NotRequired[int]
    created_at: str
    started_at: str | None
    finished_at: str | None
    files: list[RunFile]
    """What the run downloaded, as Workspace files"""
    error: RunError | None
    warnings: list[str]
    """Reasons to think that the result is incomplete"""
    usage: RunUsage
    waiting: NotRequired[RunSummaryWaiting]
    schedule_paused: NotRequired[bool]
    """This failure has paused its automation's schedule"""
    callback: CallbackState | None
    steps: list[RunStep]
    output: Any
    """The last result; null until there is one"""
    outputs: dict[str, Any]
    changes: NotRequired[RunInfoChanges]
    """With notify: how its output differs from the last successful run's"""
    last_observation: NotRequired[Observation]
    """Of a run that failed"""


class RunAccepted(TypedDict):
    id: str
    status: Literal["queued", "running", "waiting", "succeeded", "failed", "cancelled"]
    callback_secret: NotRequired[str]
    """Verifies the callback; shown only here"""


class RunList(TypedDict):
    runs: list[RunSummary]
    has_more: bool


class AutomationSummarySchedule(TypedDict):
    cron: str
    timezone: NotRequired[str]


class AutomationSummaryNotify(TypedDict):
    on: str
    output: str
    key: NotRequired[str]


class AutomationSummary(TypedDict):
    id: str
    name: str
    auth: Literal["standard", "github", "token"]
    once_per_payload: bool
    trigger_url: str
    created_at: str
    version: int
    """Counts its changes, from 1"""
    updated_at: str
    inputs: list[AutomationInput]
    schedule: AutomationSummarySchedule | None
    next_run_at: str | None
    paused: bool
    paused_because: NotRequired[str]
    notify: AutomationSummaryNotify | None


class AutomationInfoTick(TypedDict):
    at: str
    outcome: Literal["started", "skipped"]
    run_id: str
    """The run that it started, or that was still going"""


class AutomationInfo(TypedDict):
    id: str
    name: str
    auth: Literal["standard", "github", "token"]
    once_per_payload: bool
    trigger_url: str
    created_at: str
    version: int
    """Counts its changes, from 1"""
    updated_at: str
    inputs: list[AutomationInput]
    schedule: AutomationSummarySchedule | None
    next_run_at: str | None
    paused: bool
    paused_because: NotRequired[str]
    notify: AutomationSummaryNotify | None
    run: dict[str, Any]
    """The saved body of the run"""
    ticks: list[AutomationInfoTick]
    """Its schedule's last 20, newest first"""
    learned_script: NotRequired[list[dict[str, Any]]]
    """What a goal replays before it asks a model"""


class AutomationCreated(TypedDict):
    id: str
    name: str
    auth: Literal["standard", "github", "token"]
    once_per_payload: bool
    trigger_url: str
    created_at: str
    version: int
    """Counts its changes, from 1"""
    updated_at: str
    inputs: list[AutomationInput]
    schedule: AutomationSummarySchedule | None
    next_run_at: str | None
    paused: bool
    paused_because: NotRequired[str]
    notify: AutomationSummaryNotify | None
    run: dict[str, Any]
    """The saved body of the run"""
    ticks: list[AutomationInfoTick]
    """Its schedule's last 20, newest first"""
    learned_script: NotRequired[list[dict[str, Any]]]
    """What a goal replays before it asks a model"""
    secret: str
    """Authenticates deliveries and verifies callbacks; shown only here"""


class AutomationList(TypedDict):
    automations: list[AutomationSummary]
    has_more: bool


class PlanInfoStep(TypedDict):
    action: Literal["click", "type", "select", "press", "scroll", "navigate", "upload", "wait", "check", "drag", "pdf"]
    role: NotRequired[str]
    name: NotRequired[str]


class PlanInfo(TypedDict):
    id: str
    """As in an act's provenance.planId"""
    page: str
    """Where it starts, with * in place of a record's id"""
    variables: list[str]
    """The names that its instruction uses"""
    steps: list[PlanInfoStep]
    credential_ids: list[str]
    """Of the session that it was made in"""
    created_at: str
    expires_at: str


class PlanList(TypedDict):
    plans: list[PlanInfo]
    has_more: bool


class KeyInfo(TypedDict):
    id: str
    name: str
    scopes: list[Literal["read", "execute", "inference", "vault", "manage", "admin"]]
    credential_ids: list[str] | None
    """null for all of the account's"""
    created_at: str


class IssuedKey(TypedDict):
    id: str
    name: str
    scopes: list[Literal["read", "execute", "inference", "vault", "manage", "admin"]]
    credential_ids: list[str] | None
    """null for all of the account's"""
    created_at: str
    key: str
    """Shown only in this answer"""


class GrantInfo(TypedDict):
    id: str
    client_name: str
    """What the MCP client calls itself; nobody has verified it"""
    redirect_uri: str
    """Where the access was sent"""
    key_id: str
    """The key that signed in. The grant ends with it"""
    scopes: list[Literal["read", "execute", "inference"]]
    created_at: str
    expires_at: str | None
    """Moves on while it is used; null until the client takes it up"""


class DiagnosticsRedis(TypedDict):
    ok: bool
    round_trip_ms: float


class DiagnosticsPerformance(TypedDict):
    model: str | None
    """null when the tier has none, or its settings are faulty"""
    fault: NotRequired[str]
    """What is wrong with its settings"""


class Diagnostics(TypedDict):
    local: bool
    """Served by npm start"""
    allow_private_network: bool
    redis: DiagnosticsRedis | None
    """A value written and read back just now; null without Redis"""
    performance: DiagnosticsPerformance
    sovereign: DiagnosticsPerformance


class Quantities(TypedDict):
    requests: float
    browser_seconds: float
    inference_calls: float
    input_tokens: float
    output_tokens: float


class UsageReportTotals(TypedDict):
    requests: float
    browser_seconds: float
    inference_calls: float
    input_tokens: float
    output_tokens: float
    cost: float


class UsageReportDay(TypedDict):
    requests: float
    browser_seconds: float
    inference_calls: float
    input_tokens: float
    output_tokens: float
    cost: float
    date: str


UsageReport = TypedDict(
    "UsageReport",
    {
        "from": str,
        "to": str,
        "totals": UsageReportTotals,
        "days": list[UsageReportDay],
        "prices": Quantities,
        "storage_bytes": float,
    },
)


class Callback(TypedDict):
    id: str
    status: Literal["queued", "running", "waiting", "succeeded", "failed", "cancelled"]
    url: NotRequired[str]
    """The page that its last step ended on, without its query"""
    session_id: str | None
    automation_id: str | None
    automation_version: NotRequired[int]
    created_at: str
    started_at: str | None
    finished_at: str | None
    files: list[RunFile]
    """What the run downloaded, as Workspace files"""
    error: RunError | None
    warnings: list[str]
    """Reasons to think that the result is incomplete"""
    usage: RunUsage
    waiting: NotRequired[RunSummaryWaiting]
    schedule_paused: NotRequired[bool]
    """This failure has paused its automation's schedule"""
    steps: list[RunStep]
    output: Any
    """The last result; null until there is one"""
    outputs: dict[str, Any]
    changes: NotRequired[RunInfoChanges]
    """With notify: how its output differs from the last successful run's"""
    type: str
    """Such as run.succeeded"""
    timestamp: str


class ReadAnswer(TypedDict):
    url: str
    title: str
    content: NotRequired[str]
    """For markdown, text and tree"""
    file: NotRequired[FileInfo]
    """For screenshot and pdf"""
    truncated: bool


class ExtractorField(TypedDict):
    path: str
    """A JSON Pointer into `data`, with \"*\" for the items of a list"""
    rule: str | None
    """Its strongest rule, in words. Null if none was learned"""


class ExampleWarning(TypedDict):
    path: str
    """A JSON Pointer into `data`"""
    value: Any
    reason: str
    example: int
    """Its index in `examples`"""


class ExtractorSummary(TypedDict):
    id: str
    name: str | None
    created_at: str
    updated_at: str
    credential_ids: NotRequired[list[str]]
    """Those behind its examples. A limited key needs them all"""


class ExtractorInfoExample(TypedDict):
    url: str
    data: Any


class ExtractorInfo(TypedDict):
    id: str
    name: str | None
    created_at: str
    updated_at: str
    credential_ids: NotRequired[list[str]]
    """Those behind its examples. A limited key needs them all"""
    schema: Mapping[str, Any] | type[Any]
    examples: list[ExtractorInfoExample]
    fields: list[ExtractorField]
    warnings: list[ExampleWarning]
    """Where the rules do not reproduce an example"""


class ExtractorList(TypedDict):
    extractors: list[ExtractorSummary]
    has_more: bool


class BrowserOptionsViewport(TypedDict):
    width: int
    height: int


class BrowserOptionsHttpAuth(TypedDict):
    username: str
    credential_id: str


class BrowserOptionsGeolocation(TypedDict):
    latitude: float
    longitude: float


class BrowserOptions(TypedDict):
    url: NotRequired[str]
    """The page to open first"""
    ttl_seconds: NotRequired[int]
    credential_ids: NotRequired[list[str]]
    viewport: NotRequired[BrowserOptionsViewport]
    locale: NotRequired[str]
    timezone: NotRequired[str]
    allowed_domains: NotRequired[list[str]]
    blocked_domains: NotRequired[list[str]]
    allow_risks: NotRequired[list[Literal["delete", "purchase", "transfer", "account"]]]
    input: NotRequired[Literal["synthetic", "trusted"]]
    profile: NotRequired[str]
    file_ids: NotRequired[list[str]]
    http_auth: NotRequired[BrowserOptionsHttpAuth]
    """Answers Basic challenges from the credential's origins"""
    ignore_certificate_errors: NotRequired[bool]
    geolocation: NotRequired[BrowserOptionsGeolocation]
    tier: NotRequired[Literal["performance", "sovereign"]]
    region: NotRequired[Literal["wnam", "enam", "sam", "weur", "eeur", "apac", "apac-ne", "apac-se", "oc", "afr", "me", "eu"]]
    """Places the session object only, not the browser"""


class SessionOptionsHttpAuth(TypedDict):
    username: str
    credentialId: str


class BrowserChange(TypedDict):
    ttl_seconds: NotRequired[int]
    """The session then ends this long from now"""
    file_ids: NotRequired[list[str]]
    """More Workspace files that upload may use"""


class SessionChange(TypedDict):
    ttlSeconds: NotRequired[int]
    """The session then ends this long from now"""
    fileIds: NotRequired[list[str]]
    """More Workspace files that upload may use"""


class ObserveRequest(TypedDict):
    instruction: NotRequired[str]
    """What to look for. Without it no model is called"""
    fidelity: NotRequired[Literal["full", "economy", "lean"]]
    """All text; controls, headings and labels (default); controls only"""
    scope: NotRequired[str]
    """An encodedId, ref, landmark role or CSS selector"""
    includeTree: NotRequired[bool]
    consent: NotRequired[Literal["reject", "accept", "off"]]
    """What to do with a cookie banner; reject by default"""
    timeoutMs: NotRequired[int]
    """For the whole call; 30,000 by default"""


class ObserveKeywords(TypedDict):
    fidelity: NotRequired[Literal["full", "economy", "lean"]]
    """All text; controls, headings and labels (default); controls only"""
    scope: NotRequired[str]
    """An encodedId, ref, landmark role or CSS selector"""
    include_tree: NotRequired[bool]
    consent: NotRequired[Literal["reject", "accept", "off"]]
    """What to do with a cookie banner; reject by default"""
    timeout_ms: NotRequired[int]
    """For the whole call; 30,000 by default"""


class StepInputTo(TypedDict):
    encodedId: NotRequired[str | None]
    """From observe or act; or a ref; or null, to go by name"""
    role: NotRequired[str]
    name: NotRequired[str | None]
    description: NotRequired[str]


class StepInput(TypedDict):
    action: Literal["click", "type", "select", "press", "scroll", "navigate", "upload", "wait", "check", "drag", "pdf"]
    encodedId: NotRequired[str | None]
    """From observe or act; or a ref; or null, to go by name"""
    role: NotRequired[str]
    name: NotRequired[str | None]
    description: NotRequired[str]
    checked: NotRequired[bool]
    """For check and click: the state to bring about"""
    count: NotRequired[int]
    """For click: 2 is a double click"""
    button: NotRequired[Literal["left", "right", "middle"]]
    modifiers: NotRequired[list[str]]
    """Control, Shift, Alt or Meta"""
    position: NotRequired[Literal["before", "after", "on"]]
    """For drag, beside to"""
    dx: NotRequired[float]
    dy: NotRequired[float]
    to: NotRequired[StepInputTo]
    """Where a drag ends; a candidate will do"""
    value: NotRequired[str | float | None]
    """The text, option, key, pixels, milliseconds, file id or URL that the action needs"""
    options: NotRequired[Any]
    """Ignored, so that an answer's steps can be sent back as they are"""
    ok: NotRequired[Any]
    """Ignored, so that an answer's steps can be sent back as they are"""
    failure: NotRequired[Any]
    """Ignored, so that an answer's steps can be sent back as they are"""
    withheld: NotRequired[Any]
    """Ignored, so that an answer's steps can be sent back as they are"""
    code: NotRequired[Any]
    """Ignored, so that an answer's steps can be sent back as they are"""
    message: NotRequired[Any]
    """Ignored, so that an answer's steps can be sent back as they are"""
    outcome: NotRequired[Any]
    """Ignored, so that an answer's steps can be sent back as they are"""
    messages: NotRequired[Any]
    """Ignored, so that an answer's steps can be sent back as they are"""
    dialogs: NotRequired[Any]
    """Ignored, so that an answer's steps can be sent back as they are"""
    errors: NotRequired[Any]
    """Ignored, so that an answer's steps can be sent back as they are"""
    requests: NotRequired[Any]
    """Ignored, so that an answer's steps can be sent back as they are"""
    details: NotRequired[Any]
    """Ignored, so that an answer's steps can be sent back as they are"""


class ActRequest(TypedDict):
    instruction: NotRequired[str]
    """What to do; a model plans it"""
    steps: NotRequired[Sequence[StepInput | Candidate | ActAnswerStep]]
    """Replayed with no model"""
    variables: NotRequired[dict[str, Any]]
    """Values for {{name}} in the instruction or the steps"""
    credentialIds: NotRequired[list[str]]
    """Credentials whose placeholders may resolve"""
    approve: NotRequired[list[str]]
    """Approvals of withheld steps. Each holds once, for 5 minutes, while its form's values are unchanged"""
    cache: NotRequired[bool]
    """False neither reads nor saves a plan; true by default"""
    timeoutMs: NotRequired[int]
    """For the whole call; 30,000 by default"""


class ActKeywords(TypedDict):
    steps: NotRequired[Sequence[StepInput | Candidate | ActAnswerStep]]
    """Replayed with no model"""
    variables: NotRequired[dict[str, Any]]
    """Values for {{name}} in the instruction or the steps"""
    credential_ids: NotRequired[list[str]]
    """Credentials whose placeholders may resolve"""
    approve: NotRequired[list[str]]
    """Approvals of withheld steps. Each holds once, for 5 minutes, while its form's values are unchanged"""
    cache: NotRequired[bool]
    """False neither reads nor saves a plan; true by default"""
    timeout_ms: NotRequired[int]
    """For the whole call; 30,000 by default"""


class ExtractRequest(TypedDict):
    instruction: NotRequired[str]
    """What to take from the page"""
    schema: NotRequired[Mapping[str, Any] | type[Any]]
    """JSON Schema that `data` will satisfy"""
    extractor: NotRequired[str]
    """A learned extractor's id, which reads the page with no model"""
    includeLinks: NotRequired[bool]
    """Lets link targets and image addresses into the result"""
    timeoutMs: NotRequired[int]
    """For the whole call; 30,000 by default"""
    source: NotRequired[Literal["page", "download"]]
    """download: the session's latest, such as a PDF"""


class ExtractKeywords(TypedDict):
    extractor: NotRequired[str]
    """A learned extractor's id, which reads the page with no model"""
    include_links: NotRequired[bool]
    """Lets link targets and image addresses into the result"""
    timeout_ms: NotRequired[int]
    """For the whole call; 30,000 by default"""
    source: NotRequired[Literal["page", "download"]]
    """download: the session's latest, such as a PDF"""


class NewCredential(TypedDict):
    name: str
    value: str
    """Kept exactly as given, and never returned"""
    allowed_origins: list[str]
    totp_secret: NotRequired[str | None]
    """Base32, or an otpauth:// URI; null for none"""


class CredentialChange(TypedDict):
    name: NotRequired[str]
    value: NotRequired[str]
    """Kept exactly as given, and never returned"""
    allowed_origins: NotRequired[list[str]]
    totp_secret: NotRequired[str | None]
    """Base32, or an otpauth:// URI; null for none"""


class RunTarget(TypedDict):
    role: NotRequired[str]
    name: NotRequired[str]
    """The whole name, in which * before a word stands for a count; for a link that merely navigates, whole words of it will do"""
    row: NotRequired[str | list[str]]
    """Words in the row, list item or card around the element; of a list, all"""
    row_match: NotRequired[Literal["words", "cell", "first_cell"]]
    """Whether row is any words there (default), a whole cell, or the row's first cell"""
    nth: NotRequired[int]
    """Which of several matches, counting from 1"""
    of: NotRequired[int]
    """With nth: how many matches there must be"""
    contains: NotRequired[bool]
    """Lets name be whole words of a longer name"""
    exact: NotRequired[bool]
    """Match only the whole name of a link too"""


class Condition(TypedDict):
    target: NotRequired[RunTarget]
    text: NotRequired[str]
    """Whole words of the target, or else of the page; * stands for any text"""
    url: NotRequired[str]
    """A part of the address; * stands for any text"""
    value: NotRequired[str | float]
    """All that the target holds"""
    state: NotRequired[Literal["checked", "unchecked", "mixed", "enabled", "disabled", "expanded", "collapsed", "selected", "unselected", "pressed", "unpressed", "readonly", "required", "invalid", "valid", "current", "visible"]]
    download: NotRequired[bool]
    """The last action has started a download"""
    absent: NotRequired[bool]
    """The target or the text must not be there; without those, the url"""
    timeout_ms: NotRequired[int]


ScriptItemAction = dict[str, Any]


class ScriptItemAsk(TypedDict):
    prompt: str
    secret: NotRequired[bool]
    """The answer is a credential of the page's origin: typed there, and never shown"""


ScriptItemRepeat = TypedDict(
    "ScriptItemRepeat",
    {
        "steps": list["ScriptItem"],
        "while": NotRequired[RunTarget],
        "next": NotRequired[RunTarget],
        "max": NotRequired[int],
    },
)


ScriptItemForEach = TypedDict(
    "ScriptItemForEach",
    {
        "target": NotRequired[RunTarget],
        "items": NotRequired[str],
        "as": NotRequired[str],
        "steps": list["ScriptItem"],
    },
)


ScriptItem = TypedDict(
    "ScriptItem",
    {
        "act": NotRequired[ActRequest],
        "extract": NotRequired[ExtractRequest],
        "action": NotRequired[ScriptItemAction],
        "read": NotRequired[RunTarget],
        "ask": NotRequired[ScriptItemAsk],
        "expect": NotRequired[Condition],
        "if": NotRequired[Condition],
        "then": NotRequired[list["ScriptItem"]],
        "else": NotRequired[list["ScriptItem"]],
        "repeat": NotRequired[ScriptItemRepeat],
        "for_each": NotRequired[ScriptItemForEach],
        "target": NotRequired[RunTarget],
        "known_by": NotRequired[list[str]],
        "optional": NotRequired[bool],
        "as": NotRequired[str],
        "allow_risks": NotRequired[list[Literal["delete", "purchase", "transfer", "account"]]],
        "timeout_ms": NotRequired[int],
    },
)


class RunRequest(TypedDict):
    goal: NotRequired[str]
    """What a model is to achieve"""
    script: NotRequired[list[ScriptItem]]
    session_id: NotRequired[str]
    """An open browser to borrow; without it the run opens its own"""
    variables: NotRequired[dict[str, Any]]
    """Values for {{name}} and {{name.field}}"""
    schema: NotRequired[Mapping[str, Any] | type[Any]]
    """JSON Schema that a goal's `output` will satisfy"""
    max_steps: NotRequired[int]
    """100 for a script and 25 for a goal by default"""
    timeout_seconds: NotRequired[int]
    """Counted from when the run leaves the queue"""
    queue_timeout_seconds: NotRequired[int]
    """How long the run may wait for a browser"""
    callback_url: NotRequired[str]
    """Receives the finished run as a signed POST"""
    on_withheld: NotRequired[Literal["fail", "ask"]]
    """ask: wait for a person to approve a withheld step"""
    on_challenge: NotRequired[Literal["fail", "ask"]]
    """ask: wait for a person to answer a challenge"""
    on_doubt: NotRequired[Literal["continue", "fail"]]
    """fail: end with outcome_unknown at an action that the site may have turned down"""
    wait_timeout_seconds: NotRequired[int]
    """How long each question may wait for its answer; 900 by default"""
    trace: NotRequired[bool]
    """Keep a screenshot of every step, and not only of one that fails"""
    url: NotRequired[str]
    """The page to open first"""
    ttl_seconds: NotRequired[int]
    credential_ids: NotRequired[list[str]]
    viewport: NotRequired[BrowserOptionsViewport]
    locale: NotRequired[str]
    timezone: NotRequired[str]
    allowed_domains: NotRequired[list[str]]
    blocked_domains: NotRequired[list[str]]
    allow_risks: NotRequired[list[Literal["delete", "purchase", "transfer", "account"]]]
    input: NotRequired[Literal["synthetic", "trusted"]]
    profile: NotRequired[str]
    file_ids: NotRequired[list[str]]
    http_auth: NotRequired[BrowserOptionsHttpAuth]
    """Answers Basic challenges from the credential's origins"""
    ignore_certificate_errors: NotRequired[bool]
    geolocation: NotRequired[BrowserOptionsGeolocation]
    tier: NotRequired[Literal["performance", "sovereign"]]
    region: NotRequired[Literal["wnam", "enam", "sam", "weur", "eeur", "apac", "apac-ne", "apac-se", "oc", "afr", "me", "eu"]]
    """Places the session object only, not the browser"""


class RecordRequest(TypedDict):
    inputs: NotRequired[dict[str, Any]]
    """The example's values by name; each becomes a {{variable}}"""


class ResumeRequest(TypedDict):
    value: NotRequired[str | float]
    """The answer to an ask"""
    approve: NotRequired[bool]
    """false ends the run"""


class AutomationRequestSchedule(TypedDict):
    cron: str
    """Minute, hour, day, month and weekday; seconds may come first"""
    timezone: NotRequired[str]
    """UTC by default"""


class AutomationRequestNotify(TypedDict):
    on: Literal["change"]
    output: str
    """A name that the script keeps with `as`, or \"output\""""
    key: NotRequired[str]
    """The field that tells a list's rows apart"""


class AutomationRequest(TypedDict):
    name: str
    run: RunRequest
    schedule: NotRequired[AutomationRequestSchedule]
    notify: NotRequired[AutomationRequestNotify]
    auth: NotRequired[Literal["standard", "github", "token"]]
    """How a delivery proves that it knows the secret"""
    once_per_payload: NotRequired[bool]
    """A body that has been seen before starts no second run; by default true for github"""


class AutomationChange(TypedDict):
    name: NotRequired[str]
    run: NotRequired[RunRequest]
    schedule: NotRequired[AutomationRequestSchedule | None]
    notify: NotRequired[AutomationRequestNotify | None]
    auth: NotRequired[Literal["standard", "github", "token"]]
    once_per_payload: NotRequired[bool]
    """A body that has been seen before starts no second run; by default true for github"""
    paused: NotRequired[bool]
    """Stops or starts its schedule"""
    version: NotRequired[int]
    """Refuse the change unless this is still the version"""


class ListingQuery(TypedDict):
    limit: NotRequired[int]
    before: NotRequired[str]
    """The last id of the previous page"""


class RunListQuery(TypedDict):
    limit: NotRequired[int]
    before: NotRequired[str]
    """The last id of the previous page"""
    status: NotRequired[Literal["queued", "running", "waiting", "succeeded", "failed", "cancelled"]]
    automation_id: NotRequired[str]


class NewKey(TypedDict):
    name: str
    scopes: list[Literal["read", "execute", "inference", "vault", "manage", "admin"]]
    credential_ids: NotRequired[list[str] | None]
    """The only credentials that the key may use"""


class ReadRequest(TypedDict):
    url: NotRequired[str]
    """A page, a PDF or a text file"""
    file_id: NotRequired[str]
    """In place of url: a PDF, text or HTML file of the Workspace, such as a download"""
    format: NotRequired[Literal["markdown", "text", "tree", "screenshot", "pdf"]]
    main_only: NotRequired[bool]
    """Leaves out navigation and boilerplate"""
    max_chars: NotRequired[int]
    offset: NotRequired[int]
    """Characters to skip, for reading on"""
    ttl_seconds: NotRequired[int]
    credential_ids: NotRequired[list[str]]
    viewport: NotRequired[BrowserOptionsViewport]
    locale: NotRequired[str]
    timezone: NotRequired[str]
    allowed_domains: NotRequired[list[str]]
    blocked_domains: NotRequired[list[str]]
    allow_risks: NotRequired[list[Literal["delete", "purchase", "transfer", "account"]]]
    input: NotRequired[Literal["synthetic", "trusted"]]
    profile: NotRequired[str]
    file_ids: NotRequired[list[str]]
    http_auth: NotRequired[BrowserOptionsHttpAuth]
    """Answers Basic challenges from the credential's origins"""
    ignore_certificate_errors: NotRequired[bool]
    geolocation: NotRequired[BrowserOptionsGeolocation]
    tier: NotRequired[Literal["performance", "sovereign"]]
    region: NotRequired[Literal["wnam", "enam", "sam", "weur", "eeur", "apac", "apac-ne", "apac-se", "oc", "afr", "me", "eu"]]
    """Places the session object only, not the browser"""


class ExtractOnceRequest(TypedDict):
    url: NotRequired[str]
    """A page, a PDF or a text file"""
    file_id: NotRequired[str]
    """In place of url: a PDF, text or HTML file of the Workspace, such as a download"""
    instruction: NotRequired[str]
    """What to take from the page"""
    schema: NotRequired[Mapping[str, Any] | type[Any]]
    """JSON Schema that `data` will satisfy"""
    extractor: NotRequired[str]
    """A learned extractor's id, which reads the page with no model"""
    include_links: NotRequired[bool]
    """Lets link targets and image addresses into the result"""
    timeout_ms: NotRequired[int]
    """For the whole call; 30,000 by default"""
    ttl_seconds: NotRequired[int]
    credential_ids: NotRequired[list[str]]
    viewport: NotRequired[BrowserOptionsViewport]
    locale: NotRequired[str]
    timezone: NotRequired[str]
    allowed_domains: NotRequired[list[str]]
    blocked_domains: NotRequired[list[str]]
    allow_risks: NotRequired[list[Literal["delete", "purchase", "transfer", "account"]]]
    input: NotRequired[Literal["synthetic", "trusted"]]
    profile: NotRequired[str]
    file_ids: NotRequired[list[str]]
    http_auth: NotRequired[BrowserOptionsHttpAuth]
    """Answers Basic challenges from the credential's origins"""
    ignore_certificate_errors: NotRequired[bool]
    geolocation: NotRequired[BrowserOptionsGeolocation]
    tier: NotRequired[Literal["performance", "sovereign"]]
    region: NotRequired[Literal["wnam", "enam", "sam", "weur", "eeur", "apac", "apac-ne", "apac-se", "oc", "afr", "me", "eu"]]
    """Places the session object only, not the browser"""


class ExtractOnceKeywords(TypedDict):
    url: NotRequired[str]
    """A page, a PDF or a text file"""
    file_id: NotRequired[str]
    """In place of url: a PDF, text or HTML file of the Workspace, such as a download"""
    extractor: NotRequired[str]
    """A learned extractor's id, which reads the page with no model"""
    include_links: NotRequired[bool]
    """Lets link targets and image addresses into the result"""
    timeout_ms: NotRequired[int]
    """For the whole call; 30,000 by default"""
    ttl_seconds: NotRequired[int]
    credential_ids: NotRequired[list[str]]
    viewport: NotRequired[BrowserOptionsViewport]
    locale: NotRequired[str]
    timezone: NotRequired[str]
    allowed_domains: NotRequired[list[str]]
    blocked_domains: NotRequired[list[str]]
    allow_risks: NotRequired[list[Literal["delete", "purchase", "transfer", "account"]]]
    input: NotRequired[Literal["synthetic", "trusted"]]
    profile: NotRequired[str]
    file_ids: NotRequired[list[str]]
    http_auth: NotRequired[BrowserOptionsHttpAuth]
    """Answers Basic challenges from the credential's origins"""
    ignore_certificate_errors: NotRequired[bool]
    geolocation: NotRequired[BrowserOptionsGeolocation]
    tier: NotRequired[Literal["performance", "sovereign"]]
    region: NotRequired[Literal["wnam", "enam", "sam", "weur", "eeur", "apac", "apac-ne", "apac-se", "oc", "afr", "me", "eu"]]
    """Places the session object only, not the browser"""


class ExtractorExample(TypedDict):
    url: NotRequired[str]
    """A page, a PDF or a text file"""
    file_id: NotRequired[str]
    """In place of url: a PDF, text or HTML file of the Workspace, such as a download"""
    session_id: NotRequired[str]
    """In place of url: the page that this open browser shows"""
    data: NotRequired[Any]
    """What to get from this page. Without it, a model reads the page once"""


class ExtractorRequest(TypedDict):
    name: NotRequired[str]
    schema: Mapping[str, Any] | type[Any]
    """JSON Schema that names the fields"""
    examples: list[ExtractorExample]
    ttl_seconds: NotRequired[int]
    credential_ids: NotRequired[list[str]]
    viewport: NotRequired[BrowserOptionsViewport]
    locale: NotRequired[str]
    timezone: NotRequired[str]
    allowed_domains: NotRequired[list[str]]
    blocked_domains: NotRequired[list[str]]
    allow_risks: NotRequired[list[Literal["delete", "purchase", "transfer", "account"]]]
    input: NotRequired[Literal["synthetic", "trusted"]]
    profile: NotRequired[str]
    file_ids: NotRequired[list[str]]
    http_auth: NotRequired[BrowserOptionsHttpAuth]
    """Answers Basic challenges from the credential's origins"""
    ignore_certificate_errors: NotRequired[bool]
    geolocation: NotRequired[BrowserOptionsGeolocation]
    tier: NotRequired[Literal["performance", "sovereign"]]
    region: NotRequired[Literal["wnam", "enam", "sam", "weur", "eeur", "apac", "apac-ne", "apac-se", "oc", "afr", "me", "eu"]]
    """Places the session object only, not the browser"""


class ExamplesRequest(TypedDict):
    examples: NotRequired[list[ExtractorExample]]
    url: NotRequired[str]
    """A page, a PDF or a text file"""
    file_id: NotRequired[str]
    """In place of url: a PDF, text or HTML file of the Workspace, such as a download"""
    session_id: NotRequired[str]
    """In place of url: the page that this open browser shows"""
    data: NotRequired[Any]
    """What to get from this page. Without it, a model reads the page once"""
    ttl_seconds: NotRequired[int]
    credential_ids: NotRequired[list[str]]
    viewport: NotRequired[BrowserOptionsViewport]
    locale: NotRequired[str]
    timezone: NotRequired[str]
    allowed_domains: NotRequired[list[str]]
    blocked_domains: NotRequired[list[str]]
    allow_risks: NotRequired[list[Literal["delete", "purchase", "transfer", "account"]]]
    input: NotRequired[Literal["synthetic", "trusted"]]
    profile: NotRequired[str]
    file_ids: NotRequired[list[str]]
    http_auth: NotRequired[BrowserOptionsHttpAuth]
    """Answers Basic challenges from the credential's origins"""
    ignore_certificate_errors: NotRequired[bool]
    geolocation: NotRequired[BrowserOptionsGeolocation]
    tier: NotRequired[Literal["performance", "sovereign"]]
    region: NotRequired[Literal["wnam", "enam", "sam", "weur", "eeur", "apac", "apac-ne", "apac-se", "oc", "afr", "me", "eu"]]
    """Places the session object only, not the browser"""


class ObserveOptions(TypedDict):
    boxes: NotRequired[bool]
    attributes: NotRequired[bool]
    diff: NotRequired[bool]
    max_chars: NotRequired[int]
    scope: NotRequired[str]


class DragAtPoint(TypedDict):
    x: float
    y: float


class FillField(TypedDict):
    ref: str
    value: str | float | bool | list[str]
    literal_ranges: NotRequired[list[list[int]]]
    """[start, end] spans of the text in which placeholders are plain text"""


class ClickOptions(ObserveOptions):
    count: NotRequired[int]
    button: NotRequired[Literal["left", "right", "middle"]]
    modifiers: NotRequired[list[Literal["Control", "Shift", "Alt", "Meta"]]]
    input: NotRequired[Literal["synthetic", "trusted"]]


class TypeOptions(ObserveOptions):
    slowly: NotRequired[bool]
    """One key at a time"""
    submit: NotRequired[bool]
    literal_ranges: NotRequired[list[list[int]]]
    """[start, end] spans of the text in which placeholders are plain text"""


class PressOptions(ObserveOptions):
    ref: NotRequired[str]


class ScrollOptions(ObserveOptions):
    delta_x: NotRequired[float]
    ref: NotRequired[str]


class ClickAtOptions(ObserveOptions):
    count: NotRequired[int]
    button: NotRequired[Literal["left", "right", "middle"]]
    modifiers: NotRequired[list[Literal["Control", "Shift", "Alt", "Meta"]]]
    input: NotRequired[Literal["synthetic", "trusted"]]


class InsertTextOptions(ObserveOptions):
    literal_ranges: NotRequired[list[list[int]]]
    """[start, end] spans of the text in which placeholders are plain text"""


class WaitOptions(ObserveOptions):
    state: NotRequired[Literal["domcontentloaded", "load", "networkidle"]]
    ms: NotRequired[float]
    text: NotRequired[str]
    text_gone: NotRequired[str]


class DialogPolicyOptions(ObserveOptions):
    prompt_text: NotRequired[str]


class FindOptions(TypedDict):
    text: NotRequired[str]
    role: NotRequired[str]
    name: NotRequired[str]
    row: NotRequired[str | list[str]]
    """Words in its row or card"""
    row_match: NotRequired[Literal["words", "cell", "first_cell"]]
    max: NotRequired[int]
    """50 by default"""


class TextOptions(TypedDict):
    format: NotRequired[Literal["text", "markdown"]]
    max_chars: NotRequired[int]
    offset: NotRequired[int]
    """Characters to skip, for reading on"""


class DragOptions(ObserveOptions):
    position: NotRequired[Literal["before", "after", "on"]]
    dx: NotRequired[float]
    dy: NotRequired[float]


class FillOptions(ObserveOptions):
    submit: NotRequired[bool]

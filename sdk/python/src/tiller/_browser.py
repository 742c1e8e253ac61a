from collections.abc import Mapping
from typing import Any, Literal, Self, Unpack, cast

from ._actions import READ_ONLY_ACTIONS, Actions
from ._errors import StaleFrameError
from ._transport import Transport, given, item_path
from .types import (
    BrowserChange,
    BrowserInfo,
    BrowserOptions,
    Observation,
    ObserveOptions,
    Preview,
    RecordedScript,
    RecordRequest,
    SessionEvent,
    Snapshot,
)

_PATH = "/v1/browsers"


class Browser(Actions):
    """The low-level face. It keeps the frame, so that actions need only refs."""

    def __init__(self, transport: Transport, id: str) -> None:
        self.id = id
        self._transport = transport
        self._path = item_path(_PATH, id)
        self._frame_id: str | None = None
        # An observation made only for its frame. The service reports a dialog or an error once, so these are passed on.
        self._unseen: Mapping[str, Any] = {}

    @property
    def frame_id(self) -> str | None:
        """The frame that the next action will use."""
        return self._frame_id

    def observe(self, **options: Unpack[ObserveOptions]) -> Observation:
        return cast(Observation, self._with_unseen(self._read("observe", self._against_seen(options))))

    def preview(self, **options: Unpack[ObserveOptions]) -> Preview:
        """An observation with a screenshot."""
        return cast(Preview, self._with_unseen(self._read("preview", self._against_seen(options))))

    def snapshot(self, *, max_chars: int | None = None, scope: str | None = None) -> Snapshot:
        """The tree alone."""
        return cast(Snapshot, self._read("snapshot", {"max_chars": max_chars, "scope": scope}))

    def act(self, name: str, params: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Any action by its wire name. On `stale_frame` it observes again and retries once."""
        fields = {**(params or {}), "type": name}
        try:
            return self._attempt(fields)
        except StaleFrameError:
            return self._attempt(fields)

    def download(self, id: str) -> bytes:
        """The bytes of one of the observation's `downloads`."""
        return self._transport.send("GET", item_path(f"{self._path}/downloads", id)).content

    def events(self, *, after: int | None = None) -> list[SessionEvent]:
        answer = self._transport.json("GET", f"{self._path}/events", query={"after": after})
        return cast(list[SessionEvent], answer["events"])

    def script(self, **fields: Unpack[RecordRequest]) -> RecordedScript:
        """What it has done, as the fields of `runs.create` or an automation's `run`. Each input becomes a variable."""
        return cast(RecordedScript, self._transport.json("POST", f"{self._path}/script", body=given(fields)))

    def info(self) -> BrowserInfo:
        return cast(BrowserInfo, self._transport.json("GET", self._path))

    def update(self, **change: Unpack[BrowserChange]) -> BrowserInfo:
        """Sets a new end for the session, or stages more files for `upload`."""
        return cast(BrowserInfo, self._transport.json("PATCH", self._path, body=given(change)))

    def close(self) -> BrowserInfo:
        return cast(BrowserInfo, self._transport.json("DELETE", self._path))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read(self, view: str, query: Mapping[str, Any]) -> dict[str, Any]:
        answer: dict[str, Any] = self._transport.json("GET", f"{self._path}/{view}", query=query)
        self._frame_id = answer["frame_id"]
        return answer

    def _attempt(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        if self._frame_id is None:
            self._unseen = self.observe()
        body = given({**self._against_seen(fields), "frame_id": self._frame_id})
        try:
            answer: dict[str, Any] = self._transport.json("POST", f"{self._path}/action", body=body)
        except StaleFrameError:
            self._frame_id = None
            raise
        if fields["type"].strip().lower() in READ_ONLY_ACTIONS:
            return answer
        self._frame_id = answer.get("frame_id")
        return self._with_unseen(answer)

    def _against_seen(self, options: Mapping[str, Any]) -> Mapping[str, Any]:
        """A diff against an observation that the caller never saw would hide changes, so they get the whole tree."""
        return {**options, "diff": None} if self._unseen else options

    def _with_unseen(self, answer: dict[str, Any]) -> dict[str, Any]:
        unseen, self._unseen = self._unseen, {}
        return answer | {name: unseen[name] + answer[name] for name in ("dialogs", "errors") if unseen.get(name)}


class Browsers:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    def create(self, **options: Unpack[BrowserOptions]) -> Browser:
        return self.attach(self._transport.json("POST", _PATH, body=given(options))["id"])

    def attach(self, id: str) -> Browser:
        """A handle on a browser or session that exists already. It sends nothing."""
        return Browser(self._transport, id)

    def list(self, *, status: Literal["active", "closed"] | None = None) -> list[BrowserInfo]:
        return cast(list[BrowserInfo], self._transport.json("GET", _PATH, query={"status": status})["browsers"])

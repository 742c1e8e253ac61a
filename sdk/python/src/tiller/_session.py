import re
from collections.abc import Mapping
from typing import Any, Generic, Literal, NotRequired, Self, TypedDict, TypeVar, Unpack, cast, overload

from ._browser import Browser
from ._schema import is_type, parse_data
from ._transport import Transport, given, item_path
from .types import (
    ActAnswer,
    ActKeywords,
    BrowserChange,
    BrowserOptions,
    ExtractKeywords,
    ExtractSource,
    ExtractWarning,
    ObserveAnswer,
    ObserveKeywords,
    Provenance,
    RecordedScript,
    RecordRequest,
    SessionInfo,
)

_PATH = "/v1/sessions"

Data = TypeVar("Data")


class Extraction(TypedDict, Generic[Data]):
    data: Data
    url: str
    sources: dict[str, ExtractSource]
    """Where on the page each value stands, by its JSON Pointer"""
    warnings: NotRequired[list[ExtractWarning]]
    """Values that the page does not bear out, and fields that an extractor could not read"""
    truncated: NotRequired[bool]
    """True when part of the page went unread"""
    provenance: Provenance


def typed_extraction(answer: Any, schema: Any) -> Extraction[Any]:
    if is_type(schema):
        answer["data"] = parse_data(schema, answer["data"], answer.get("provenance", {}).get("requestId"))
    return cast(Extraction[Any], answer)


def _to_body(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """This face is camelCase on the wire. Names inside a value, such as a schema's, are the caller's own."""
    return {re.sub(r"_(.)", lambda match: match[1].upper(), name): value for name, value in given(keywords).items()}


class Session:
    """The three verbs."""

    def __init__(self, transport: Transport, id: str) -> None:
        self.id = id
        self.browser = Browser(transport, id)
        """The same session through the low-level face."""
        self._transport = transport
        self._path = item_path(_PATH, id)

    def observe(self, instruction: str | None = None, **options: Unpack[ObserveKeywords]) -> ObserveAnswer:
        """Lists what can be done on the page, as steps for `act`."""
        return cast(ObserveAnswer, self._call("observe", instruction=instruction, **options))

    def act(self, instruction: str | None = None, **options: Unpack[ActKeywords]) -> ActAnswer:
        """A step that fails or is withheld does not raise: check `ok`."""
        return cast(ActAnswer, self._call("act", instruction=instruction, **options))

    @overload
    def extract(
        self, instruction: str | None = None, *, schema: type[Data], **options: Unpack[ExtractKeywords]
    ) -> Extraction[Data]: ...

    @overload
    def extract(
        self,
        instruction: str | None = None,
        *,
        schema: Mapping[str, Any] | None = None,
        **options: Unpack[ExtractKeywords],
    ) -> Extraction[Any]: ...

    def extract(
        self, instruction: str | None = None, *, schema: Any = None, **options: Unpack[ExtractKeywords]
    ) -> Extraction[Any]:
        """With a Pydantic model, or another type that Pydantic knows, `data` is an instance of it."""
        return typed_extraction(self._call("extract", instruction=instruction, schema=schema, **options), schema)

    def script(self, **fields: Unpack[RecordRequest]) -> RecordedScript:
        """What it has done, as the fields of `runs.create` or an automation's `run`. Each input becomes a variable."""
        return cast(RecordedScript, self._transport.json("POST", f"{self._path}/script", body=given(fields)))

    def info(self) -> SessionInfo:
        return cast(SessionInfo, self._transport.json("GET", self._path)["session"])

    def update(self, **change: Unpack[BrowserChange]) -> SessionInfo:
        """Sets a new end for the session, or stages more files for uploading."""
        return cast(SessionInfo, self._transport.json("PATCH", self._path, body=_to_body(change))["session"])

    def close(self) -> SessionInfo:
        return cast(SessionInfo, self._transport.json("DELETE", self._path).get("session"))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(self, verb: str, /, **keywords: Any) -> Any:
        return self._transport.json("POST", f"{self._path}/{verb}", body=_to_body(keywords))


class Sessions:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    def create(self, **options: Unpack[BrowserOptions]) -> Session:
        return self.attach(self._transport.json("POST", _PATH, body=_to_body(options))["session"]["id"])

    def attach(self, id: str) -> Session:
        """A handle on a session or browser that exists already. It sends nothing."""
        return Session(self._transport, id)

    def list(self, *, status: Literal["active", "closed"] | None = None) -> list[SessionInfo]:
        return cast(list[SessionInfo], self._transport.json("GET", _PATH, query={"status": status})["sessions"])

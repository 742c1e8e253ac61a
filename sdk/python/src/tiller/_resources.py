"""What an account keeps."""

import math
import time
from collections.abc import Mapping, Sequence
from typing import Generic, TypeVar, Unpack, cast

from . import types
from ._errors import TransportError
from ._transport import Transport, given, item_path

Item = TypeVar("Item")


class _Collection:
    _path: str

    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    def delete(self, id: str) -> None:
        self._transport.send("DELETE", item_path(self._path, id))


class _ReadableCollection(_Collection, Generic[Item]):
    def get(self, id: str) -> Item:
        return cast(Item, self._transport.json("GET", item_path(self._path, id)))


class Credentials(_ReadableCollection[types.CredentialInfo]):
    _path = "/v1/credentials"

    def create(self, **fields: Unpack[types.NewCredential]) -> types.CredentialInfo:
        return cast(types.CredentialInfo, self._transport.json("POST", self._path, body=given(fields)))

    def update(self, id: str, **fields: Unpack[types.CredentialChange]) -> types.CredentialInfo:
        """`totp_secret=None` removes the TOTP secret."""
        return cast(types.CredentialInfo, self._transport.json("PATCH", item_path(self._path, id), body=fields))

    def list(self) -> list[types.CredentialInfo]:
        return cast(list[types.CredentialInfo], self._transport.json("GET", self._path)["credentials"])


class Profiles(_ReadableCollection[types.ProfileInfo]):
    """A profile's id is its name."""

    _path = "/v1/profiles"

    def list(self) -> list[types.ProfileInfo]:
        return cast(list[types.ProfileInfo], self._transport.json("GET", self._path)["profiles"])


class Files(_ReadableCollection[types.FileInfo]):
    _path = "/v1/files"

    def upload(self, filename: str, content: bytes | str, content_type: str | None = None) -> types.FileInfo:
        file = (filename, content, content_type or "application/octet-stream")
        return cast(types.FileInfo, self._transport.json("POST", self._path, file=file))

    def content(self, id: str) -> bytes:
        return self._transport.send("GET", f"{item_path(self._path, id)}/content").content

    def list(self, **query: Unpack[types.ListingQuery]) -> types.FileList:
        return cast(types.FileList, self._transport.json("GET", self._path, query=query))


class Extractors(_ReadableCollection[types.ExtractorInfo]):
    _path = "/v1/extractors"

    def create(self, **fields: Unpack[types.ExtractorRequest]) -> types.ExtractorInfo:
        return cast(types.ExtractorInfo, self._transport.json("POST", self._path, body=given(fields)))

    def add_examples(self, id: str, **fields: Unpack[types.ExamplesRequest]) -> types.ExtractorInfo:
        path = f"{item_path(self._path, id)}/examples"
        return cast(types.ExtractorInfo, self._transport.json("POST", path, body=given(fields)))

    def list(self, **query: Unpack[types.ListingQuery]) -> types.ExtractorList:
        return cast(types.ExtractorList, self._transport.json("GET", self._path, query=query))


class Runs(_ReadableCollection[types.RunInfo]):
    _path = "/v1/runs"

    def create(self, *, idempotency_key: str | None = None, **fields: Unpack[types.RunRequest]) -> types.RunAccepted:
        """With an `idempotency_key` of your own, a program that is started again gets the first run back."""
        answer = self._transport.json("POST", self._path, body=given(fields), idempotency_key=idempotency_key)
        return cast(types.RunAccepted, answer)

    def wait(self, id: str, *, timeout_ms: float = math.inf) -> types.RunInfo:
        """The run once it has ended or waits for a person: check `status`."""
        ends_at = time.monotonic() + timeout_ms / 1000
        while True:
            query = {"wait": f"{max(0, min(self._transport.wait_seconds, ends_at - time.monotonic())):g}"}
            run = cast(types.RunInfo, self._transport.json("GET", item_path(self._path, id), query=query))
            if run["status"] not in ("queued", "running"):
                return run
            if time.monotonic() >= ends_at:
                raise TransportError("client_timeout", f"The run is still {run['status']} after {timeout_ms} ms.")

    def script(self, id: str, **fields: Unpack[types.RecordRequest]) -> types.RecordedScript:
        """What a run that succeeded did, as the fields of `create` or an automation's `run`."""
        answer = self._transport.json("POST", f"{item_path(self._path, id)}/script", body=given(fields))
        return cast(types.RecordedScript, answer)

    def trace(self, id: str) -> list[types.StepTrace]:
        return cast(list[types.StepTrace], self._transport.json("GET", f"{item_path(self._path, id)}/trace")["steps"])

    def resume(self, id: str, **answer: Unpack[types.ResumeRequest]) -> types.RunAccepted:
        """Answers a run that is waiting. Then `wait` for it again."""
        path = f"{item_path(self._path, id)}/resume"
        return cast(types.RunAccepted, self._transport.json("POST", path, body=given(answer)))

    def cancel(self, id: str) -> types.RunInfo:
        return cast(types.RunInfo, self._transport.json("POST", f"{item_path(self._path, id)}/cancel"))

    def list(self, **query: Unpack[types.RunListQuery]) -> types.RunList:
        return cast(types.RunList, self._transport.json("GET", self._path, query=query))


class Automations(_ReadableCollection[types.AutomationInfo]):
    _path = "/v1/automations"

    def create(self, **fields: Unpack[types.AutomationRequest]) -> types.AutomationCreated:
        return cast(types.AutomationCreated, self._transport.json("POST", self._path, body=given(fields)))

    def update(self, id: str, **fields: Unpack[types.AutomationChange]) -> types.AutomationInfo:
        return cast(types.AutomationInfo, self._transport.json("PATCH", item_path(self._path, id), body=fields))

    def version(self, id: str, version: int) -> types.AutomationInfo:
        answer = self._transport.json("GET", f"{item_path(self._path, id)}/versions/{version}")
        return cast(types.AutomationInfo, answer)

    def run(
        self,
        id: str,
        variables: Mapping[str, object] | None = None,
        *,
        file_ids: Sequence[str] | None = None,
        timeout_ms: float = math.inf,
        idempotency_key: str | None = None,
    ) -> types.RunInfo:
        """Starts it and gives its run once that has ended or waits for a person: check `status`."""
        ends_at = time.monotonic() + timeout_ms / 1000
        first = self._transport.json(
            "POST",
            f"{item_path(self._path, id)}/runs",
            body=given({"variables": variables, "file_ids": file_ids}),
            query={"wait": min(self._transport.wait_seconds, timeout_ms / 1000)},
            idempotency_key=idempotency_key,
        )
        if "steps" in first:
            return cast(types.RunInfo, first)
        return Runs(self._transport).wait(first["id"], timeout_ms=(ends_at - time.monotonic()) * 1000)

    def list(self, **query: Unpack[types.ListingQuery]) -> types.AutomationList:
        return cast(types.AutomationList, self._transport.json("GET", self._path, query=query))


class Plans(_ReadableCollection[types.PlanInfo]):
    _path = "/v1/plans"

    def list(self, **query: Unpack[types.ListingQuery]) -> types.PlanList:
        return cast(types.PlanList, self._transport.json("GET", self._path, query=query))


class Keys(_Collection):
    _path = "/v1/keys"

    def create(self, **fields: Unpack[types.NewKey]) -> types.IssuedKey:
        return cast(types.IssuedKey, self._transport.json("POST", self._path, body=given(fields)))

    def list(self) -> list[types.KeyInfo]:
        return cast(list[types.KeyInfo], self._transport.json("GET", self._path)["keys"])


class Grants(_Collection):
    """The MCP clients that have signed in with OAuth."""

    _path = "/v1/grants"

    def list(self) -> list[types.GrantInfo]:
        return cast(list[types.GrantInfo], self._transport.json("GET", self._path)["grants"])

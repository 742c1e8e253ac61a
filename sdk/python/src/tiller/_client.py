from collections.abc import Mapping
from typing import Any, Self, Unpack, cast, overload

import httpx

from ._browser import Browsers
from ._resources import Automations, Credentials, Extractors, Files, Grants, Keys, Plans, Profiles, Runs
from ._session import Data, Extraction, Sessions, typed_extraction
from ._transport import Transport, given
from .types import Diagnostics, ExtractOnceKeywords, ReadAnswer, ReadRequest, UsageReport


class Tiller:
    def __init__(
        self,
        api_key: str | None = None,
        base_url: str | None = None,
        timeout_ms: float | None = None,
        *,
        max_retries: int = 2,
        http_client: httpx.Client | None = None,
    ) -> None:
        """
        :param api_key: By default TILLER_API_KEY.
        :param base_url: By default TILLER_BASE_URL, or else the address of `npm start`.
        :param timeout_ms: How long to wait for a request, retries included. By default 90 s more than any time that
            the call names.
        :param http_client: Yours to close.
        """
        self._transport = transport = Transport(api_key, base_url, timeout_ms, max_retries, http_client)
        self.sessions = Sessions(transport)
        self.browsers = Browsers(transport)
        self.credentials = Credentials(transport)
        self.profiles = Profiles(transport)
        self.files = Files(transport)
        self.extractors = Extractors(transport)
        self.runs = Runs(transport)
        self.automations = Automations(transport)
        self.plans = Plans(transport)
        self.keys = Keys(transport)
        self.grants = Grants(transport)

    def read(self, address: str | None = None, /, **fields: Unpack[ReadRequest]) -> ReadAnswer:
        """Reads a page, a PDF or a file, with no session. The URL may come first, without its name."""
        return cast(ReadAnswer, self.request("POST", "/v1/read", body=given({"url": address, **fields})))

    @overload
    def extract(
        self, instruction: str | None = None, *, schema: type[Data], **fields: Unpack[ExtractOnceKeywords]
    ) -> Extraction[Data]: ...

    @overload
    def extract(
        self,
        instruction: str | None = None,
        *,
        schema: Mapping[str, Any] | None = None,
        **fields: Unpack[ExtractOnceKeywords],
    ) -> Extraction[Any]: ...

    def extract(
        self, instruction: str | None = None, *, schema: Any = None, **fields: Unpack[ExtractOnceKeywords]
    ) -> Extraction[Any]:
        """Like a session's `extract`, with no session."""
        body = given({"instruction": instruction, "schema": schema, **fields})
        return typed_extraction(self.request("POST", "/v1/extract", body=body), schema)

    def usage(self, *, from_: str | None = None, to: str | None = None) -> UsageReport:
        return cast(UsageReport, self.request("GET", "/v1/usage", query={"from": from_, "to": to}))

    def diagnostics(self) -> Diagnostics:
        """How the service is set up. It needs the operator's key, as `restart_session` does."""
        return cast(Diagnostics, self.request("GET", "/v1/diagnostics"))

    def restart_session(self, id: str) -> None:
        """Resets a session's object as a deploy does. The session goes on, once it has reconnected to its browser."""
        self.request("POST", "/v1/diagnostics/restart", body={"session_id": id})

    def request(
        self,
        method: str,
        path: str,
        *,
        body: Mapping[str, Any] | None = None,
        query: Mapping[str, Any] | None = None,
        idempotency_key: str | None = None,
    ) -> Any:
        """Any JSON route, such as the operator's, with the same retries and errors."""
        return self._transport.json(method.upper(), path, body=body, query=query, idempotency_key=idempotency_key)

    def close(self) -> None:
        """Closes the connections, not the sessions."""
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

import os
import random
import re
import time
import uuid
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from typing import Any
from urllib.parse import quote

import httpx

from ._encoding import encode_body
from ._errors import ElementError, RateLimitError, SessionClosedError, StaleFrameError, TillerError, TransportError

_LOCAL_URL = "http://127.0.0.1:8787"
_DEFAULT_TIMEOUT_MS = 90_000
_EXAMPLE_MS = 60_000
"""What the service gives each example of an extractor."""
_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 8

_ERROR_CLASSES: dict[str, type[TillerError]] = {
    "stale_frame": StaleFrameError,
    "session_closed": SessionClosedError,
    "element_not_found": ElementError,
    "not_actionable": ElementError,
    "rate_limited": RateLimitError,
    "capacity": RateLimitError,
}


def item_path(collection: str, id: str) -> str:
    """The path of one item. An id of dots alone would name the collection or its parent instead."""
    if id.strip() in ("", ".", ".."):
        raise ValueError(f"{id!r} is not an id.")
    return f"{collection}/{quote(id.strip(), safe='')}"


def given(fields: Mapping[str, Any]) -> dict[str, Any]:
    """A keyword that is None counts as left out."""
    return {name: value for name, value in fields.items() if value is not None}


def _retry_after(header: str) -> float | None:
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", header):
        return float(header)
    date = parsedate_tz(header)
    return max(mktime_tz(date) - time.time(), 0) if date else None


def _error_of(response: httpx.Response) -> TillerError:
    try:
        error = response.json()["error"]
        code, message = error["code"], error["message"]
    except (ValueError, KeyError, TypeError):
        error, code = {}, "unexpected_response"
        message = f"{response.url} answered {response.status_code}, and not as Tiller does. Check base_url."
    return _ERROR_CLASSES.get(code, TillerError)(
        code,
        message,
        status=response.status_code,
        request_id=error.get("request_id") or response.headers.get("x-request-id"),
        details=error.get("details"),
        retry_after=_retry_after(response.headers.get("retry-after", "")),
    )


def _is_passing(error: TillerError) -> bool:
    # The step was done, or may have been.
    if error.details.get("effect", "none") != "none":
        return False
    if error.code == "unexpected_response" and (error.status or 0) >= 500:
        return True
    return error.status == 429 or error.code in ("unavailable", "connection_failed")


class Transport:
    def __init__(
        self,
        api_key: str | None,
        base_url: str | None,
        timeout_ms: float | None,
        max_retries: int,
        http_client: httpx.Client | None,
    ) -> None:
        self._api_key = (os.environ.get("TILLER_API_KEY", "") if api_key is None else api_key).strip()
        if not re.fullmatch(r"[ -~]+", self._api_key):
            raise ValueError("Give api_key, or set TILLER_API_KEY, as one line of ASCII.")
        if base_url is None:
            base_url = os.environ.get("TILLER_BASE_URL", "").strip() or _LOCAL_URL
        self._base_url = base_url.strip().rstrip("/").removesuffix("/v1")
        if not re.match(r"https?://.", self._base_url, re.IGNORECASE):
            raise ValueError(f"base_url must be a full URL, such as {_LOCAL_URL}.")
        self._timeout_ms = timeout_ms
        self._max_retries = max_retries
        self._owns_http = http_client is None
        self._http = http_client or httpx.Client()

    def close(self) -> None:
        if self._owns_http:
            self._http.close()

    def json(self, method: str, path: str, **options: Any) -> Any:
        response = self.send(method, path, **options)
        try:
            return response.json()
        except ValueError:
            raise _error_of(response) from None

    def send(
        self,
        method: str,
        path: str,
        *,
        body: Mapping[str, Any] | None = None,
        query: Mapping[str, Any] | None = None,
        file: tuple[str, bytes | str, str] | None = None,
        idempotency_key: str | None = None,
    ) -> httpx.Response:
        headers = {"authorization": f"Bearer {self._api_key}"}
        if method == "POST":
            headers["idempotency-key"] = idempotency_key or str(uuid.uuid4())
        if body is not None:
            headers["content-type"] = "application/json"
        request = self._http.build_request(
            method,
            f"{self._base_url}/{path.removeprefix('/')}",
            headers=headers,
            params=sorted(given(query or {}).items()) or None,
            content=None if body is None else encode_body(body),
            files=None if file is None else {"file": file},
        )
        ends_at = time.monotonic() + self._timeout_ms_for(body or {}) / 1000
        retries = 0
        while True:
            try:
                return self._attempt(request, max(ends_at - time.monotonic(), 0.001))
            except TillerError as error:
                back_off = min(_FIRST_PAUSE_SECONDS * 2**retries, _LONGEST_PAUSE_SECONDS) * random.uniform(0.5, 1)
                pause = back_off if error.retry_after is None else error.retry_after
                if not _is_passing(error) or retries >= self._max_retries or time.monotonic() + pause >= ends_at:
                    raise
            time.sleep(pause)
            retries += 1

    @property
    def wait_seconds(self) -> float:
        """How long one request may wait for a run. Proxies drop a connection that is silent for a minute."""
        return min(50, self._timeout_ms_for({}) / 2000)

    def _timeout_ms_for(self, body: Mapping[str, Any]) -> float:
        if self._timeout_ms is not None:
            return self._timeout_ms
        for_examples = len(body.get("examples") or ()) * _EXAMPLE_MS
        named = body.get("timeoutMs", body.get("timeout_ms", body.get("ms", for_examples)))
        return _DEFAULT_TIMEOUT_MS + (max(named, 0) if isinstance(named, int | float) else 0)

    def _attempt(self, request: httpx.Request, seconds: float) -> httpx.Response:
        request.extensions["timeout"] = httpx.Timeout(seconds).as_dict()
        try:
            # A followed redirect would turn a POST into a GET, whose answer looks like success.
            response = self._http.send(request, follow_redirects=False)
        except httpx.TimeoutException as cause:
            message = f"{request.method} {request.url.path} got no answer in {seconds * 1000:.0f} ms."
            raise TransportError("client_timeout", message) from cause
        except httpx.RequestError as cause:
            raise TransportError("connection_failed", f"The connection to {self._base_url} failed.") from cause
        if not response.is_success:
            raise _error_of(response)
        return response

"""Runs the cases that test/sdk/sdk-wire.test.ts sends on standard input, and prints how each one ended."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx

import tiller

http_client = httpx.Client(trust_env=False)


def outcome_of(case):
    program, given, base_url, timeout_ms = case
    client = tiller.Tiller(api_key=" bb_key\n", base_url=base_url, timeout_ms=timeout_ms, http_client=http_client)
    names = {"client": client, "browser": client.browsers.attach("b"), "session": client.sessions.attach("b")}
    names |= {**vars(tiller), "json": json, "given": given}
    try:
        exec(program, names)
    except tiller.TillerError as error:
        facts = {"requestId": error.request_id, "retryAfter": error.retry_after}
        return {**vars(error), **facts, "name": type(error).__name__}
    return {"result": names.get("result")}


with ThreadPoolExecutor(8) as pool:
    print(json.dumps(list(pool.map(outcome_of, json.load(sys.stdin.buffer)))))

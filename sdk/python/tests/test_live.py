"""test/sdk/sdk.test.ts runs these, and gives them a service, a site and a scripted model."""

import os
import pickle
import queue
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from pydantic import BaseModel, field_validator

from tiller import SessionClosedError, Tiller, TillerError, verify_callback

SITE = os.environ["EXAMPLE_SITE"]


class Page(BaseModel):
    title: str


@pytest.fixture(scope="module")
def client():
    with Tiller() as client:
        yield client


@pytest.fixture(scope="module")
def credential(client):
    return client.credentials.create(name="Shop login", value="pw-of-the-shop", allowed_origins=[SITE])


@pytest.fixture(scope="module")
def file(client):
    return client.files.upload('nöte "1".txt', "Grüße", "text/plain")


@pytest.fixture(scope="module")
def session(client, credential, file):
    with client.sessions.create(ttl_seconds=600, credential_ids=[credential["id"]], file_ids=[file["id"]]) as session:
        yield session
    with pytest.raises(SessionClosedError):
        session.observe()


@pytest.fixture
def browser(session):
    session.browser.navigate(SITE)
    return session.browser


@pytest.fixture
def receiver():
    received = queue.Queue()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            received.put((self.rfile.read(int(self.headers["content-length"])), self.headers))
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", received


def ref_of(browser, name):
    return browser.find(name=name)["matches"][0]["ref"]


def test_signs_in_with_a_saved_password(browser, credential):
    browser.navigate(f"{SITE}/login")
    assert browser.type(ref_of(browser, "Password"), credential["placeholder"], submit=True)["title"] == "Account"
    assert "You sent {{secret:shop_login}}" in browser.text()["text"]


def test_recovers_when_a_verb_has_made_its_frame_stale(session, browser):
    assert session.act(steps=session.observe(include_tree=True)["candidates"])["url"] == f"{SITE}/more"
    assert browser.back()["title"] == "Example Domain"
    calls = [event.get("error") or event["call"] for event in browser.events() if event["type"] == "call"]
    assert calls[-3:] == ["stale_frame", "observe", "action"]
    assert browser.preview(boxes=True)["targets"][0]["box"]["width"] > 0
    assert browser.snapshot()["frame_id"] == browser.frame_id


@pytest.mark.parametrize(
    ("schema", "data"),
    [
        (Page, Page(title="Example Domain")),
        (dict[str, str], {"title": "Example Domain"}),
        (Page.model_json_schema(), {"title": "Example Domain"}),
    ],
)
def test_extracts_in_the_type_of_the_schema(session, browser, schema, data):
    assert session.extract(schema=schema)["data"] == data


def test_a_validator_that_fails_keeps_the_data(session, browser):
    class Picky(Page):
        @field_validator("title")
        @classmethod
        def refuse(cls, _):
            raise ValueError("too long")

    with pytest.raises(TillerError, match="too long") as caught:
        session.extract(schema=Picky)
    assert (caught.value.code, caught.value.details["data"]) == ("schema_mismatch", {"title": "Example Domain"})


def test_moves_files_both_ways(client, browser, file):
    assert client.files.get(file["id"])["filename"] == 'nöte "1".txt'
    browser.navigate(f"{SITE}/files")
    browser.upload(ref_of(browser, "Attachment"), [file["id"]])
    browser.wait(text="Grüße")
    page = browser.click(ref_of(browser, "Report"))
    gives_up_at = time.monotonic() + 30
    while [each["state"] for each in page["downloads"]] != ["completed"] and time.monotonic() < gives_up_at:
        page = browser.wait(ms=100)
    id = page["downloads"][0]["id"]
    assert browser.download(id) == client.files.content(id) == b"a,b\n1,2\n"
    client.files.delete(id)
    assert client.files.list(limit=5) == {"files": [file], "has_more": False}


def test_waits_for_a_run_and_verifies_its_callback(client, session, browser, receiver):
    url, received = receiver
    run = client.runs.create(script=[{"extract": {"schema": Page}}], session_id=session.id, callback_url=url)
    assert client.runs.wait(run["id"], timeout_ms=60_000)["status"] == "succeeded"
    callback = verify_callback(*received.get(timeout=60), run["callback_secret"])
    assert (callback["id"], callback["type"]) == (run["id"], "run.succeeded")
    assert client.runs.cancel(run["id"])["status"] == "succeeded"
    assert len(client.runs.list(status="succeeded")["runs"]) == 1


def test_calls_an_automation_answers_its_question_and_records_it(client, session):
    script = [
        {"action": {"type": "navigate", "url": SITE + "/?{{query}}"}},
        {"ask": {"prompt": "Which?"}, "as": "answer"},
    ]
    id = client.automations.create(name="Ask", run={"script": script, "session_id": session.id})["id"]
    waiting = client.automations.run(id, {"query": "tea"})
    assert waiting["waiting"]["prompt"] == "Which?"
    client.runs.resume(waiting["id"], value="Green")
    assert client.runs.wait(waiting["id"])["outputs"] == {"answer": "Green"}
    assert len(client.runs.trace(waiting["id"])) == 2
    assert client.runs.script(waiting["id"])["run"]["script"][-1] == script[1]
    client.automations.update(id, name="Asks")
    assert client.automations.version(id, 1)["name"] == "Ask"
    client.automations.delete(id)


def test_manages_what_the_account_keeps(client, credential, session):
    client.credentials.update(credential["id"], totp_secret="JBSWY3DPEHPK3PXP")
    assert client.credentials.list()[0]["totp_placeholder"] == "{{totp:shop_login}}"
    automation = client.automations.create(name="Look", run={"goal": "Look"})
    assert client.automations.list()["automations"][0]["id"] == automation["id"]
    assert client.profiles.list() == []
    assert client.sessions.list(status="active") == [session.info()]
    assert client.browsers.list() == [session.browser.info()]


def test_an_error_names_its_request_and_survives_pickling(client):
    key = client.keys.create(name="Reader", scopes=["read"])
    assert client.keys.list()[0]["id"] == key["id"]
    with Tiller(key["key"]) as reader, pytest.raises(TillerError, match="execute") as caught:
        reader.browsers.create()
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.code, error.status, error.request_id[:4]) == ("forbidden", 403, "req_")


def test_bad_settings_and_values_are_refused_before_anything_is_sent(client):
    with pytest.raises(ValueError, match="TILLER_API_KEY"):
        Tiller(api_key=" ")
    with pytest.raises(ValueError, match="full URL"):
        Tiller(base_url="localhost:8787")
    with pytest.raises(ValueError, match="not an id"):
        client.files.delete("..")
    with pytest.raises(ValueError, match="JSON has no nan"):
        client.runs.create(goal="Look", variables={"price": float("nan")})


def test_reads_learns_and_extracts_with_no_session(client):
    assert "Example Domain" in client.read(SITE, format="text")["content"]
    extractor = client.extractors.create(schema=Page, examples=[{"url": SITE, "data": {"title": "Example Domain"}}])
    assert client.extract(url=SITE, extractor=extractor["id"], schema=Page)["data"] == Page(title="Example Domain")
    client.extractors.delete(extractor["id"])
    assert client.extractors.list()["extractors"] == []

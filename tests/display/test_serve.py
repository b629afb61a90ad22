import json
import re
import subprocess
import sys
from http.client import HTTPConnection

import pytest

import factwash_spacy as factwash
from factwash_spacy.cli import run

pytest.importorskip("starlette")
pytest.importorskip("uvicorn")

PAIR = {"source": "Bob is probably moving to Lisbon.", "memory": "Bob is moving to Lisbon."}


@pytest.fixture(scope="module")
def port():
    command = [sys.executable, "-c", "from factwash_spacy.cli import main; main()", "serve", "--mode", "rules"]
    with subprocess.Popen([*command, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield int(re.search(r"http://127\.0\.0\.1:(\d+)", server.stdout.readline())[1])
        finally:
            server.terminate()


@pytest.fixture
def post(port):
    def send(body, **headers):
        connection = HTTPConnection("127.0.0.1", port)
        connection.request("POST", "/api/check", json.dumps(body) if isinstance(body, dict) else body, headers)
        response = connection.getresponse()
        answer = response.status, json.load(response)
        connection.close()
        return answer

    return send


@pytest.mark.parametrize("source", [PAIR["source"], [{"role": "user", "content": PAIR["source"] + " \ud83d"}]])
def test_the_endpoint_gives_the_python_gates_report(post, source):
    assert post({**PAIR, "source": source}) == (200, factwash.check(source, PAIR["memory"], mode="rules").to_dict())


def test_chat_messages_pasted_as_text_are_read_as_messages(post):
    messages = [{"role": "user", "content": PAIR["source"]}]
    assert post({**PAIR, "source": json.dumps(messages)}) == post({**PAIR, "source": messages})


def test_the_endpoint_repairs_on_request(post):
    _, answer = post({**PAIR, "fix": True})
    assert (answer["verdict"], answer["fix"]["text"]) == ("REWRITE", factwash.fix(**PAIR, mode="rules").text)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"{", "not JSON"),
        (b"[]", "JSON object"),
        ({**PAIR, "memory": 3}, "must be a str"),
        ({**PAIR, "date": "soon"}, "YYYY-MM-DD"),
        ({**PAIR, "fix": "no"}, "true or false"),
        ({**PAIR, "patterns": "mine.jsonl"}, "Unknown field"),
    ],
)
def test_a_bad_request_says_why(post, body, cause):
    status, answer = post(body)
    assert status == 400
    assert cause in answer["error"]


def test_the_size_is_limited_with_or_without_a_stated_length(post):
    assert post(b" " * 2_000_001)[0] == post(iter([b" " * 1_000_001] * 2))[0] == 413
    assert post(json.dumps(PAIR).encode().ljust(2_000_000))[0] == 200


def test_foreign_hosts_and_origins_are_refused(post, port):
    for host in ("example.test", f"localhost.example.test:{port}"):
        assert post(PAIR, Host=host)[0] == 403
    for origin in ("http://example.test", "null", f"http://127.0.0.1:{port + 1}"):
        assert post(PAIR, Origin=origin)[0] == 403
    assert post(PAIR, Host=f"localhost:{port}", Origin=f"http://localhost:{port}")[0] == 200


def test_a_port_in_use_is_named(port, capsys):
    assert run(["serve", "--mode", "rules", "--port", str(port)]) == 65
    assert f"Cannot listen on port {port}" in capsys.readouterr().err


def answer_on(page):
    from selenium.webdriver.support.wait import WebDriverWait

    answer = page.find_element("id", "answer")
    WebDriverWait(page, 30, 0.02).until(lambda _: answer.get_attribute("aria-busy") == "false")
    return answer


def test_the_presets_show_their_verdicts_and_the_page_loads_nothing_from_outside(phone, port):
    phone.get(f"http://127.0.0.1:{port}/")
    verdicts = []
    for preset in phone.find_elements("css selector", "button[data-source]"):
        preset.click()
        verdicts.append([badge.text for badge in answer_on(phone).find_elements("class name", "fw-badge")])
    assert verdicts == [["REWRITE", "PASS"], ["REWRITE", "PASS"], ["REJECT"], ["PASS"]]
    loaded = phone.execute_script("return performance.getEntriesByType('resource').map(entry => entry.name)")
    assert {address.split("/")[2] for address in loaded} == {f"127.0.0.1:{port}"}


def test_pasted_text_gets_its_cues_alignment_and_repair_and_stays_text(phone, port):
    phone.get(f"http://127.0.0.1:{port}/")
    for name, text in {**PAIR, "source": f"<u>News</u>. {PAIR['source']}"}.items():
        phone.find_element("name", name).clear()
        phone.find_element("name", name).send_keys(text)
    phone.find_element("css selector", "button[type=submit]").click()
    answer = answer_on(phone)
    assert answer.find_element("css selector", ".fw-lost [data-kind=HEDGE]").text == "probably"
    assert "Bob is probably moving" in answer.find_element("class name", "fw-link").text
    assert "probably" in answer.find_element("id", "repair").text
    assert "<u>News</u>" in answer.text

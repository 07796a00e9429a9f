"""How the jury puts its questions to the embedded model, with a scripted server in the model's place."""

import json

import pytest
from juries import cli, findings, write
from scripted import FLAW, FLAWED, GOOD, MENDED, SOUND, manage

from design_jury.adapters import embedded
from design_jury.crew import DesignJury


def answer(seen):
    if seen.seat == "manager":
        return manage(seen)
    if seen.seat == "architect":
        return {"title": "Shop", "design": [GOOD, FLAW]}
    if "grammar" not in seen.body:
        return {"sentence": MENDED}
    choices = [json.loads(choice) for choice in seen.body["grammar"].removeprefix("root ::= ").split(" | ")]
    question = seen.messages[-1]["content"].rpartition(">")[2]
    if choices == ["A", "B"]:
        return "A"
    if "A" in choices:
        return "C" if "Sessions" not in question else "B" if FLAW in seen.design else "A"
    return next(choice for choice in choices if ("Sessions" in choice) == ("ession" in question))


@pytest.fixture
def local(server, folder, monkeypatch):
    monkeypatch.delenv("MODEL_NAME")
    monkeypatch.delenv("LITELLM_BASE_URL")
    monkeypatch.setattr(embedded, "serve", lambda *_: embedded.Endpoint(server.url, "random", 16384, {}))
    server.before = answer
    return server


def test_each_check_is_a_choice_and_each_quote_one_of_the_documents_sentences(local):
    result = DesignJury(model="local/small").run("Build a small shop.")
    assert (result.status, result.final_output) == ("consensus_reached", f"# Shop\n\n- {GOOD}\n- {MENDED}\n")
    assert [one for one in findings(result, 0) if one[1] == "fail"] == [("security/session-expiry", "fail", 4, True)]
    assert not any(finding.scored for finding in result.rounds[0].findings if finding.answer == "missing")
    assert "nothing was scored for them: concurrency, governance" in " ".join(result.warnings)
    choice = next(seen.text for seen in local.requests if "A. Sessions" in seen.text)
    assert "B. A session or token stays valid for ever.\nC. Neither is discussed." in choice


def test_all_questions_on_a_version_share_its_prefix_and_come_one_at_a_time(local):
    DesignJury(model="local/small").review(SOUND)
    asked = [seen for seen in local.requests if seen.seat != "manager"]
    assert len({seen.text.rpartition("</design-")[0] for seen in asked}) == 1
    assert local.most_in_flight == 1
    assert all("json_schema" in seen.body["response_format"] for seen in local.of("manager"))


@pytest.mark.parametrize("format_", ["text", "json", "markdown", "html", "sarif"])
def test_it_is_the_default_and_every_report_says_that_it_is_weak(local, format_):
    report = " ".join(cli("review", write("d.md", FLAWED), "--format", format_).stdout.replace("\\", "").split())
    assert ("weak reviewer" in report, "MODEL_NAME" in report) == (True, True)


def test_its_critiques_are_reused(local):
    jury = DesignJury(model="local/small")
    first = jury.review(FLAWED)
    local.requests.clear()
    assert findings(jury.review(FLAWED)) == findings(first)
    assert {seen.seat for seen in local.requests} == {"manager"}


def test_a_question_gets_short_bounded_replies_and_an_answer_that_fills_its_bound_is_marked(local):
    replies = ["Use a key.", {"objections": ["Which?"]}, {"responses": {"1": "A new one."}, "answer": "word " * 192}]
    local.before = lambda seen: replies.pop(0)
    done = cli("ask", "Why retry?", "--pattern", "debate", "--rounds", 1, "--format", "json")
    assert local.requests[0].body["max_tokens"] == 240
    assert (
        local.requests[2].body["response_format"]["json_schema"]["schema"]["properties"]["answer"]["maxLength"] == 960
    )
    warnings = " ".join(json.loads(done.stdout)["warnings"])
    assert "proposer ran past the word limit" in warnings
    assert "The embedded model is often wrong" in warnings

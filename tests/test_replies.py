"""What reviewers write."""

import json

import pytest
from juries import findings, write
from scripted import FLAW, FLAWED, GOOD, SOUND, Say, critique

from design_jury.crew import DesignJury

PASSED = {"id": "authentication", "answer": "pass", "quote": GOOD}
FAILED = {"id": "session-expiry", "answer": "fail", "quote": FLAW, "problem": "It's {for ever}.", "fix": "Expire."}
RIGHT = json.dumps({"checks": [PASSED, FAILED]})
ALL_CLEAR = json.dumps({"checks": [PASSED, PASSED | {"id": "session-expiry"}]})
FOUND = [("security/session-expiry", "fail", 7, True)]
INVENTED = "Sessions are eternal, sadly."


@pytest.mark.parametrize(
    "reply",
    [
        f'<think>maybe {{"checks": []}}</think>\n```json\n{RIGHT}\n```\nThat\'s all for /users/{{id}}.',
        f"Primed, so there is no opening tag: {ALL_CLEAR}</think>{RIGHT}",
        f"A lone {{ first. {RIGHT}",
        f"{RIGHT}\nAgain: {RIGHT}",
        "{checks: [{'id': 'Authentication', 'answer': 'Passed', 'quote': 'every request carries a signed token',},"
        "{'id': 'session-expiry', 'answer': 'FAIL', 'quote': 'Sessions never expire.', 'line': 99,},], findings: null}",
        RIGHT.replace("Expire.", "Expire.\n</think> \\ud83d \\u0000"),
        Say(extra={"content": [{"type": "thinking", "thinking": ALL_CLEAR}, {"type": "text", "text": RIGHT}]}),
    ],
)
def test_it_is_read_as_meant_in_one_call(server, small, reply):
    server.first("security", reply)
    assert findings(small().review(FLAWED)) == FOUND
    assert len(server.of("security")) == 1


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        ("Looks fine to me!", "no complete JSON object"),
        (RIGHT[:-30], "no complete JSON object"),
        (f"{RIGHT} or else {ALL_CLEAR}", "several different JSON objects"),
        (RIGHT.replace('"answer": "fail"', '"answer": "fail", "answer": "pass"'), "no complete JSON object"),
        ({"checks": [PASSED]}, "no answer: session-expiry"),
        ({"checks": [PASSED, PASSED | {"id": "made-up"}]}, "no answer: session-expiry"),
        ({"checks": [PASSED, FAILED | {"answer": "mostly"}]}, '"answer" must be one of'),
        ({"checks": "fine"}, '"checks" must be a list'),
        ('{"checks": ' + "[" * 5000 + "]" * 5000 + "}", "no complete JSON object"),
    ],
    ids=range(9),
)
def test_each_retry_says_what_was_wrong_and_the_valid_reply_is_used(server, small, reply, told):
    server.first("security", reply, reply)
    assert findings(small().review(FLAWED)) == FOUND
    assert [told in seen.messages[-1]["content"] for seen in server.of("security")] == [False, True, True]


def test_a_check_that_is_never_answered_is_not_a_pass(server, small):
    server.always("security", {"checks": [PASSED]})
    result = small().review(SOUND)
    assert (result.status, result.exit_status, len(server.of("security"))) == ("incomplete", 1, 4)


def test_a_fail_on_a_check_that_does_not_exist_is_kept_as_advice(server, small):
    server.first("security", {"checks": [PASSED, FAILED, FAILED | {"id": "made-up", "quote": GOOD}]})
    advice = small().review(FLAWED).rounds[0].findings[1]
    assert (advice.check, advice.line, advice.scored) == (None, 3, False)


@pytest.mark.parametrize("content", [RIGHT[:90], ALL_CLEAR, ""])
def test_a_reply_that_was_cut_off_is_asked_for_again_with_more_room(server, small, content):
    server.first("security", Say(content, finish="length"))
    assert findings(small().review(FLAWED)) == FOUND
    first, second = server.of("security")
    assert second.body["max_tokens"] == 2 * first.body["max_tokens"]


def test_a_finding_wins_over_a_top_score_and_a_passed_gate(server, folder):
    agents = write("a.yaml", "cost: {role: Accountant, goal: Save., backstory: You count., weight: 1, hard_gate: true}")
    remark = {"severity": "Critical", "quote": FLAW, "problem": "Dear.", "fix": "Less."}
    server.always("Accountant", {"score": "100", "passed_hard_gate": "true", "findings": [remark]})
    result = DesignJury(agents).review(FLAWED)
    assert (result.status, result.rounds[0].all_hard_gates_passed) == ("changes_requested", False)


@pytest.mark.parametrize(
    "reply", [{"score": 95}, {"score": 101, "passed_hard_gate": True}, '{"score": NaN, "passed_hard_gate": true}']
)
def test_a_seat_without_a_rubric_must_give_a_real_score_and_a_gate(server, folder, reply):
    agents = write("a.yaml", "cost: {role: Accountant, goal: Save., backstory: You count., weight: 1}")
    server.always("Accountant", reply)
    assert DesignJury(agents).review(SOUND).status == "incomplete"


@pytest.mark.parametrize(
    "second",
    [
        lambda seen: critique(seen, session_expiry=("fail", INVENTED)),
        lambda seen: critique(seen, session_expiry=("not_applicable", "")),
        "Not JSON.",
    ],
)
def test_an_invented_quote_is_sent_back_once_and_then_stays_unverified(server, small, second):
    server.first("security", lambda seen: critique(seen, session_expiry=("fail", INVENTED)), second)
    result = small().review(FLAWED)
    assert (result.reason, findings(result)) == ("unverified", [("security/session-expiry", "fail", None, False)])
    assert [INVENTED in seen.messages[-1]["content"] for seen in server.of("security")] == [False, True]


def test_a_corrected_quote_is_verified(server, small):
    server.first("security", lambda seen: critique(seen, session_expiry=("fail", INVENTED)))
    assert findings(small().review(FLAWED)) == FOUND


def test_a_correction_cannot_unsay_a_verified_finding(server, small):
    server.first("security", lambda seen: critique(seen, authentication=("pass", INVENTED)), ALL_CLEAR)
    assert findings(small().review(FLAWED)) == FOUND


def test_passing_everything_without_quotes_is_not_an_approval(server):
    server.before = lambda seen: (
        {"checks": [{"id": check, "answer": "pass"} for check in seen.check_ids]} if seen.check_ids else None
    )
    result = DesignJury(threshold=10).review(SOUND)
    assert (result.status, result.reason) == ("escalated_to_human", "nothing_to_judge")

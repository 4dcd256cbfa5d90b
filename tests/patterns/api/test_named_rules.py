from engine.rule import NAMED_RULES
from tests.support.library import job_in


def test_the_named_rules_are_listed(visitor):
    rules = {named["name"]: named for named in visitor.get("rules/").json()["rules"]}
    assert list(rules) == list(NAMED_RULES)
    assert rules["WireWorld"] | {"sentence": ""} == {
        "name": "WireWorld",
        "rule": "WireWorld",
        "family": "Rule table",
        "states": 4,
        "sentence": "",
    }
    assert all(named["sentence"].endswith(".") for named in rules.values())


def test_their_definitions_come_from_a_job(runner, visitor):
    answer = visitor.get("rules/definitions/")
    result = answer.json() if answer.status_code == 200 else job_in("done", visitor, answer.json())["result"]
    assert result["definitions"] == {str(rule): rule.definition() for rule in NAMED_RULES.values()}

import pytest

from tests.support.library import R_PENTOMINO, job_in
from tests.support.samples import GLIDER

FIRST = [5, 6, 7, 9, 8, 9, 12, 11, 18, 11, 11]  # of the R-pentomino


def test_a_series_comes_as_json_or_as_csv(runner, visitor):
    assert visitor.send("population/?generations=10", R_PENTOMINO).json() == {"step": 1, "populations": FIRST}
    csv = visitor.send("population/?generations=10&step=4&format=csv", R_PENTOMINO)
    assert (csv["Content-Type"], csv.text) == ("text/csv", "generation,population\n0,5\n4,8\n8,18\n")

    job = visitor.send("population/?generations=10&step=4&format=csv&wait=false", R_PENTOMINO).json()
    assert visitor.get(job_in("done", visitor, job)["result"]["url"]).text == csv.text

    marked = "x = 3, y = 1, rule = LifeHistory\n3A!"
    assert visitor.send("population/?generations=1&states=all", marked).json()["populations"] == [3, 5]


@pytest.mark.parametrize(
    ("query", "complaint"),
    [
        ("", "generations must be given"),
        ("generations=5&step=0", "step must be at least 1"),
        ("generations=5&format=xls", "format cannot be"),
        ("generations=2000001", "Use a step of 3 or more"),
    ],
)
def test_a_bad_series_is_refused_with_its_cause(visitor, query, complaint):
    refusal = visitor.send(f"population/?{query}", GLIDER)
    assert refusal.status_code == 400
    assert complaint in refusal.json()["detail"]


def test_a_saved_pattern_gives_any_series_or_its_graph(runner, ada):
    path = f"patterns/{ada.send('patterns/', R_PENTOMINO).json()['slug']}/population/"
    assert ada.get(f"{path}?generations=10&step=5").json() == {"step": 5, "populations": FIRST[::5]}
    assert ada.get(f"{path}?generations=1&format=csv").text == "generation,population\n0,5\n1,6\n"
    assert ada.get(f"{path}?format=csv").text.startswith("generation,population\n0,5\n")
    assert "needs a number of generations" in ada.get(f"{path}?step=5").json()["detail"]

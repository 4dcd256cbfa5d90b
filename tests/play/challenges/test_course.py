import base64

import pytest

from engine import Box, read_pattern
from play.challenges.making import load_course
from play.challenges.models import Challenge
from play.challenges.work import judge
from tests.support.naive import live_cells

BLOCK, GLIDER = "2o$2o!", "bo$2bo$3o!"
SOLUTIONS = {  # each is what its hint describes
    "loneliness": ("obobo!", 0, 0),
    "birth": ("o!", 0, 2),
    "still-life": (BLOCK, 2, 2),
    "crowding": ("o!", 2, 0),
    "beehive": ("2o!", 1, 2),
    "blinker": ("3o!", 1, 2),
    "beacon": (BLOCK, 2, 2),
    "pulsar": ("3o$4bo$4bo$4bo!", 8, 7),
    "glider": ("o!", 1, 0),
    "delivery": (GLIDER, 1, 1),
    "long-life": ("o!", 2, 0),
    "gun": (BLOCK, 34, 2),
    "stop-the-glider": (BLOCK, 9, 9),
    "collision": ("bo$o$3o!", 16, 1),
}


@pytest.fixture
def course(db):
    load_course()
    return list(Challenge.objects.order_by("position"))


def test_every_challenge_has_words_and_a_solution_and_is_not_solved_by_doing_nothing(course):
    assert [challenge.slug for challenge in course] == list(SOLUTIONS)
    for challenge in course:
        rle, x, y = SOLUTIONS[challenge.slug]
        cells = [(x + across, y + down) for across, down in live_cells(read_pattern(rle))]
        assert challenge.brief, challenge
        assert challenge.hint, challenge
        assert judge(challenge.terms, cells, seconds=200).solved, challenge
        assert not judge(challenge.terms, [], seconds=200).solved, challenge


def test_the_picture_of_a_start_is_laid_out_as_a_boards_planes_are(course):
    for challenge in course:
        planes = challenge.terms.starting_board().bit_planes(Box(**challenge.picture["view"]))
        assert base64.b64decode(challenge.picture["planes"]) == planes


def test_loading_the_course_again_keeps_its_rows_and_so_everyones_progress(course):
    Challenge.objects.update(name="Outdated")
    load_course()
    assert [(row.pk, row.name) for row in Challenge.objects.order_by("position")] == [
        (row.pk, row.name) for row in course
    ]


def test_a_course_that_is_up_to_date_is_only_read(course, django_assert_num_queries):
    with django_assert_num_queries(1):
        load_course()

import json
import subprocess
import sys

SCRIPT = """
import json, sys
from numba.core.dispatcher import Dispatcher
from engine import Box, read_pattern
from engine.evolution import new_universe
from engine.space import Space, rule_and_space
from engine.warm import warm_up_for

loaded, add_overload = [], Dispatcher.add_overload
Dispatcher.add_overload = lambda kernel, code: (loaded.append(kernel), add_overload(kernel, code))
for text in sys.argv[1:]:
    rule, space = rule_and_space(text)
    warm_up_for(rule, space or Space())
    early = len(loaded)
    board = new_universe(rule, space or Space())
    board.paste(read_pattern("b2o$2o$bo!"))
    board.advance(20)
    board.copy().picture(Box(0, 0, 64, 64), 2)
    print(json.dumps([early > 0, len(loaded) - early]))
    loaded.clear()
"""


def test_a_board_needs_no_kernel_that_warming_up_for_it_did_not_load():
    boards = ["/2/3:K70*,40", "Bosco", "Bugsmovie:S50", "WireWorld:T0,30", "WireWorld"]
    lines = subprocess.check_output([sys.executable, "-c", SCRIPT, *boards], text=True).splitlines()
    assert [json.loads(line) for line in lines] == [[True, 0]] * len(boards)

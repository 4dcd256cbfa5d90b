"""What each command would do to a room."""

from typing import assert_never

import numpy as np
from msgspec import UNSET

from common.errors import Refusal
from engine import Pattern, Universe, universe_from_bytes
from engine.space import rule_and_space
from engine.storage import unpack_pattern
from rooms import commands, limits
from rooms.commands import Order
from rooms.machine import budget, drawing, reserved, undo
from rooms.machine.boards import changed, reshaped
from rooms.machine.colouring import colour_drawing, with_colours
from rooms.machine.deadline import Deadline
from rooms.machine.entries import Moment
from rooms.machine.gestures import Gestures
from rooms.machine.history import History
from rooms.machine.owners import Owners
from rooms.machine.plans import Plan


def plan_for(
    order: Order, board: Universe, history: History, owners: Owners, rng: np.random.Generator, deadline: Deadline
) -> Plan:
    """Raises a LifeError if the command is to be refused."""
    now = Moment(history.last.seq, board.generation)

    def afresh(new_board: Universe, running: bool | None = None) -> Plan:
        loses = Gestures(history, now).lost_by_starting_afresh() if board.population else None
        return Plan(board=new_board, running=running, loses=loses)

    match command := order.command:
        case commands.Paint():
            plan = Plan(patch=drawing.paint(board, command))
        case commands.Stamp():
            pattern = unpack_pattern(order.attachment)
            plan = Plan(patch=drawing.stamp(board, command, pattern), notices=_notices_about(pattern, board))
        case commands.Erase():
            plan = Plan(patch=drawing.erase(board, command))
        case commands.Move():
            plan = Plan(patch=drawing.move(board, command))
        case commands.Randomize():
            rng = rng if command.seed is None else np.random.default_rng(command.seed)
            if command.box:
                plan = Plan(patch=drawing.randomize(board, command, rng))
            else:
                plan = afresh(drawing.random_board(board, command.density, rng))
        case commands.Clear():
            plan = afresh(board.blank())
        case commands.Play() | commands.Pause():
            plan = Plan(running=isinstance(command, commands.Play))
        case commands.Step():
            if board.generation + command.generations > limits.MAX_GENERATION:
                raise Refusal("invalid", f"A room counts up to generation {limits.MAX_GENERATION:,}.")
            plan = Plan(generation=board.generation + command.generations)
        case commands.Speed():
            plan = Plan(speed=command.generations_per_second)
        case commands.Configure():
            plan = _configure(board, command)
            if command.budget is not UNSET:
                plan.referee = budget.referee_for(order, command.budget)
        case commands.Undo():
            plan = undo.revert(history, now, board, order, deadline)
        case commands.Rewind():
            plan = undo.rewind(history, now, command, deadline)
        case commands.Restore():
            plan = afresh(universe_from_bytes(order.attachment), running=False)
        case commands.TakeBack():
            plan = undo.take_back(history, now, command.person, deadline)
        case commands.Tell(news="login"):
            plan = Plan(owners=owners.after_login(command.facts["guest"], order.author))
        case commands.ForReferee():
            raise Refusal("invalid", f"This room has no use for `{command.action}`.")
        case _:
            assert_never(command)
    colour_drawing(plan, order, board, owners)
    reserved.check_plan(history, now, board, order, plan)
    if command.careful and plan.loses and any(edit["by"] != order.author for edit in plan.loses["edits"]):
        raise Refusal("would_lose_work", "That would discard what others have done.", loses=plan.loses)
    return plan


def _notices_about(pattern: Pattern, board: Universe) -> list[str]:
    notices, grid = list(pattern.notices), pattern.grid
    if pattern.rule.uncoloured != (rule := board.rule.uncoloured):
        notices.append(f"This pattern is for the rule {pattern.rule}, but the room runs {rule}.")
    if grid and grid != board.space:
        notices.append(f"This pattern is for the grid {grid}, and may not behave the same on this board.")
    return notices


def _configure(board: Universe, command: commands.Configure) -> Plan:
    rule, named = rule_and_space(board.rule if command.rule is None else command.rule)
    space = changed(named or board.space, command.topology, command.width, command.height)
    rule = with_colours(rule, space, command.colours, had=board.rule)
    if (rule, space) == (board.rule, board.space):
        return Plan()
    new_board = reshaped(board, rule, space)
    lost = board.population - new_board.population
    if lost and command.careful:
        raise Refusal("would_lose_cells", f"{rule.uncoloured} has no state for {lost:,} of the cells.", cells=lost)
    notice = f"{rule.uncoloured} has no state for {lost:,} of the cells, so they were emptied. Undo brings them back."
    return Plan(board=new_board, notices=[notice] if lost else [])

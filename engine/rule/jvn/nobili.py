"""Nobili's variant: a confluent cell lets two lines cross, and keeps its pulses while it has nowhere to send them."""

from engine.rule.jvn import states as st
from engine.rule.jvn.states import Link, Links
from engine.rule.jvn.von_neumann import VonNeumann, all_pulse


class Nobili(VonNeumann):
    states = 32

    def confluent(self, cell: int, links: Links) -> int:
        if _is_way(links[::2]) and _is_way(links[1::2]):
            return crossing(links)
        if cell < st.CROSSING_ACROSS and Link.OUTPUT not in links and not all_pulse(links):
            return cell
        return super().confluent(cell, links)


def _is_way(ends: Links) -> bool:
    """Whether one of two opposite sides is an ordinary input, and the other an output."""
    return Link.OUTPUT in ends and (Link.QUIET in ends or Link.PULSE in ends)


def crossing(links: Links) -> int:
    """The state that passes each pulse straight on."""
    if Link.PULSE in links[::2]:
        return st.CROSSING_BOTH if Link.PULSE in links[1::2] else st.CROSSING_ACROSS
    return st.CROSSING_UPRIGHT if Link.PULSE in links else st.CONFLUENT

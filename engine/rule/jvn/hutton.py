"""Hutton's variant: a single line of ordinary arrows builds a cell relative to its own heading, and then retracts.

While its tip builds, it sends each 0 as a special pulse, so that the new cell can always tell where the line is.
"""

from engine.rule.jvn import states as st
from engine.rule.jvn.nobili import crossing
from engine.rule.jvn.states import Arrow, Link, Links
from engine.rule.jvn.von_neumann import BUILT, VonNeumann

_UNATTENDED = {st.S01: st.S11, st.S10: st.SPECIAL, st.S11: st.ORDINARY + st.EXCITED + st.WEST, st.S000: st.S000}
"""What Golly makes of a cell that gets no pulse of either kind for its last bit. Working machines avoid this."""


class Hutton(VonNeumann):
    states = 32

    def unfinished(self, cell: int, links: Links) -> int:
        senders = (links[st.opposite(heading)] for heading in st.HEADINGS)
        pulses = [(heading, link) for heading, link in enumerate(senders) if link in (Link.PULSE, Link.SPECIAL_PULSE)]
        if not pulses:
            return _UNATTENDED.get(cell, BUILT[cell][0])
        (heading, first), bit = pulses[0], Link.PULSE in links
        if cell == st.GROUND and not bit:
            return st.ORDINARY + heading
        if cell == st.S01 and bit and first is Link.SPECIAL_PULSE:
            return st.CONFLUENT + heading  # Golly's answer when two lines build at once.
        arrow = st.ARROWS.get(built := BUILT[cell][bit])
        return arrow.kind + (arrow.heading + heading) % 4 if arrow else built

    def transmission(self, arrow: Arrow, links: Links, ahead: int | None) -> int:
        usual = super().transmission(arrow, links, ahead)
        if arrow.kind == st.SPECIAL:
            return _special(arrow, links, ahead, usual)
        return usual if usual == st.GROUND else _ordinary(arrow, ahead, usual)

    def confluent(self, cell: int, links: Links) -> int:
        has_two_ways = links.count(Link.OUTPUT) == 2 and Link.NONE not in links
        if cell >= st.CROSSING_ACROSS or (cell == st.CONFLUENT and has_two_ways):
            return crossing(links)
        return super().confluent(cell, links)


def _ordinary(arrow: Arrow, ahead: int | None, usual: int) -> int:
    """A 1 that comes as the cell ahead is finished, or after it, retracts the tip."""
    is_fed = st.ARROWS[usual].is_excited
    built = ahead if ahead not in BUILT else BUILT[ahead][arrow.is_excited]
    if built == st.CONFLUENT:
        return st.S if is_fed else st.GROUND
    if is_fed:
        is_finished = ahead == st.SPECIAL or (built is not None and built - st.ORDINARY in st.HEADINGS)
        return st.GROUND if is_finished else usual
    return st.SPECIAL + st.EXCITED + arrow.heading if arrow.is_excited and built in st.SENSITIZED else usual


def _special(arrow: Arrow, links: Links, ahead: int | None, usual: int) -> int:
    """An excited one between an ordinary line and a sensitized cell is the line's tip, which is sending a 0."""
    if not arrow.is_excited or ahead not in BUILT:
        return usual
    if ahead == st.GROUND:
        return st.SPECIAL + arrow.heading + st.EXCITED * (Link.SPECIAL_PULSE in links)
    is_finished = BUILT[ahead][0] not in st.SENSITIZED
    if Link.PULSE in links:
        return st.GROUND if is_finished else st.ORDINARY + st.EXCITED + arrow.heading
    if Link.QUIET in links:
        return (st.ORDINARY if is_finished else st.SPECIAL + st.EXCITED) + arrow.heading
    return usual

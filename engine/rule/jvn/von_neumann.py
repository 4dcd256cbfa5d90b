"""Von Neumann's rule: arrows carry pulses, confluent cells join and delay them, and trains of them build new cells."""

from engine.rule.jvn import states as st
from engine.rule.jvn.states import Arrow, Link, Links

BUILT = {
    st.GROUND: (st.GROUND, st.S),
    st.S: (st.S0, st.S1),
    st.S0: (st.S00, st.S01),
    st.S1: (st.S10, st.S11),
    st.S00: (st.S000, st.ORDINARY + st.WEST),
    st.S01: (st.ORDINARY + st.SOUTH, st.SPECIAL + st.EAST),
    st.S10: (st.SPECIAL + st.NORTH, st.SPECIAL + st.WEST),
    st.S11: (st.SPECIAL + st.SOUTH, st.CONFLUENT),
    st.S000: (st.ORDINARY + st.EAST, st.ORDINARY + st.NORTH),
}
"""What an unfinished cell becomes without a pulse, and with one."""


class VonNeumann:
    """The next state of each kind of cell. A variant overrides what it changes."""

    states = 29

    def next(self, cell: int, links: Links, ahead: int | None) -> int:
        if cell in BUILT:
            return self.unfinished(cell, links)
        if cell in st.ARROWS:
            return self.transmission(st.ARROWS[cell], links, ahead)
        return st.GROUND if Link.SPECIAL_PULSE in links else self.confluent(cell, links)

    def unfinished(self, cell: int, links: Links) -> int:
        return BUILT[cell][Link.PULSE in links or Link.SPECIAL_PULSE in links]

    def transmission(self, arrow: Arrow, links: Links, ahead: int | None) -> int:
        """A pulse of the other kind destroys an arrow. Its own kind, or a confluent cell, excites it unless ahead."""
        own, other = (Link.PULSE, Link.SPECIAL_PULSE) if arrow.kind == st.ORDINARY else (Link.SPECIAL_PULSE, Link.PULSE)
        if other in links:
            return st.GROUND
        inputs = links[: arrow.heading] + links[arrow.heading + 1 :]
        return arrow.kind + arrow.heading + st.EXCITED * (own in inputs or Link.CONFLUENT_PULSE in inputs)

    def confluent(self, cell: int, links: Links) -> int:
        """It sends a pulse two generations after all its inputs have one."""
        if cell in (st.EXCITED_NEXT, st.EXCITED_BOTH):
            return st.EXCITED_BOTH if all_pulse(links) else st.EXCITED_NOW
        return st.EXCITED_NEXT if all_pulse(links) else st.CONFLUENT


def all_pulse(links: Links) -> bool:
    return Link.PULSE in links and Link.QUIET not in links

"""Two-state rules with more states on top, for marking and probing patterns. They run as in Golly's Super algorithm."""

from engine.rule.marked.history import History
from engine.rule.marked.investigator import Investigator
from engine.rule.marked.super import Super

__all__ = ["History", "Investigator", "Super"]

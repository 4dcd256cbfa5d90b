"""Von Neumann's rule for machines that build machines, and two variants. They run as in Golly's JvN algorithm."""

from engine.rule.jvn.family import JvN

__all__ = ["JvN"]

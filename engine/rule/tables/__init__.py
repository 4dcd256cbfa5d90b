"""Rules given as Golly's .rule files, which hold a table of transitions or a decision tree."""

from engine.rule.tables.family import RuleTable

__all__ = ["RuleTable"]

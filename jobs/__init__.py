"""Queued, killable computing, for work that is too long or too large for a web process or a room's host.

An app names its work in `registry` and asks for it through `queue`. A `runner` has it done in a `process`.
"""

"""The room as a state machine: commands in, journal entries out. No I/O and no clock."""

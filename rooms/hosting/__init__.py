"""The worker's side: hosts that give the state machine a clock, a journal and an audience."""

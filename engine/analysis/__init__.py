"""What a pattern is: still life, oscillator, spaceship, gun, puffer, or something that dies or settles."""

from engine.analysis.fingerprints import fingerprint
from engine.analysis.identity import Identity, identify

__all__ = ["Identity", "fingerprint", "identify"]

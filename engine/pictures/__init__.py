"""Thumbnails and looping GIFs. A pattern's thumbnail is framed as its GIF begins, so that one can replace the other."""

from io import BytesIO

from engine import Pattern
from engine.pictures.animation import UNKNOWN, Animation, Behaviour
from engine.pictures.canvas import paint

__all__ = ["CARD_WIDTH", "UNKNOWN", "Behaviour", "gif", "render", "thumbnail"]

CARD_WIDTH = 480
LAST_FRAME_MILLISECONDS = 900  # a pause, so that an animation which starts over is not taken for a cycle


def thumbnail(pattern: Pattern, behaviour: Behaviour = UNKNOWN, width: int = CARD_WIDTH) -> bytes:
    """A 4:3 PNG of the pattern as it is."""
    file = BytesIO()
    paint(Animation(pattern, behaviour, width).poster()).save(file, "PNG", optimize=True)
    return file.getvalue()


def gif(pattern: Pattern, behaviour: Behaviour = UNKNOWN, width: int = CARD_WIDTH) -> bytes:
    """A 4:3 GIF: a seamless loop of an oscillator, spaceship or gun, and the beginning of anything else."""
    animation, file = Animation(pattern, behaviour, width), BytesIO()
    first, *rest = [paint(shot, before) for shot, before in animation.frames()]
    pace = max(50, min(300, round(900 / (len(rest) + 1), -1)))
    durations = [pace] * len(rest) + [pace if animation.loops else LAST_FRAME_MILLISECONDS]
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False)
    return file.getvalue()


def render(pattern: Pattern, kind: str = "png", *, width: int = CARD_WIDTH) -> bytes:
    """A picture of the pattern, as the bytes of a file."""
    return (gif if kind == "gif" else thumbnail)(pattern, width=width)

"""What people call the well-known objects, and their speeds."""

import re
from math import gcd
from typing import TypedDict

NAMES = {
    # Still lifes
    "xs4_33": "block",
    "xs4_252": "tub",
    "xs5_253": "boat",
    "xs6_696": "beehive",
    "xs6_356": "ship",
    "xs6_25a4": "barge",
    "xs6_bd": "snake",
    "xs6_39c": "aircraft carrier",
    "xs7_2596": "loaf",
    "xs7_25ac": "long boat",
    "xs7_178c": "eater 1",
    "xs7_3lo": "long snake",
    "xs8_6996": "pond",
    "xs8_69ic": "mango",
    "xs8_25ak8": "long barge",
    "xs8_35ac": "long ship",
    "xs8_3pm": "shillelagh",
    "xs8_312ko": "canoe",
    "xs8_178k8": "tub with tail",
    "xs8_32qk": "hook with tail",
    "xs8_rr": "bi-block",
    "xs9_31ego": "integral sign",
    "xs9_4aar": "hat",
    "xs9_178ko": "trans-boat with tail",
    "xs9_178kc": "cis-boat with tail",
    "xs9_25ako": "very long boat",
    "xs10_35ako": "very long ship",
    "xs10_g8o652z01": "boat-tie",
    "xs11_g8o652z11": "boat-ship-tie",
    "xs12_g8o653z11": "ship-tie",
    "xs12_raar": "table on table",
    "xs14_g88m952z121": "half-bakery",
    "xs14_69bqic": "paperclip",
    "xs16_g88m996z1221": "bipond",
    "xs24_y1696z2552wgw2552zy1343": "honey farm",
    # Oscillators
    "xp2_7": "blinker",
    "xp2_7e": "toad",
    "xp2_318c": "beacon",
    "xp2_2a54": "clock",
    "xp2_31ago": "bipole",
    "xp2_rhewehr": "spark coil",
    "xp2_s01110szw222": "traffic light",
    "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401": "pulsar",
    "xp4_37bkic": "mold",
    "xp5_3pmwmp3zx11": "fumarole",
    "xp5_idiidiz01w1": "octagon 2",
    "xp6_ccb7w66z066": "unix",
    "xp8_gk2gb3z11": "figure eight",
    "xp8_4b23021eaz57840c4d2": "Kok's galaxy",
    "xp14_j9d0d9j": "tumbler",
    "xp15_4r4z4r4": "pentadecathlon",
    "xp30_w33z8kqrqk8zzzw33": "queen bee shuttle",
    "xp30_w33z8kqrqk8zzzx33": "queen bee shuttle",
    # Spaceships
    "xq3_mhqkzarahh0heezdhb5": "dart",
    "xq4_153": "glider",
    "xq4_6frc": "lightweight spaceship",
    "xq4_27dee6": "middleweight spaceship",
    "xq4_27deee6": "heavyweight spaceship",
    "xq4_3518ow8c4624zwgc2e0kt288zw33": "Canada goose",
    "xq4_go217z1b6koox84szy323": "crab",
    "xq5_ug1hmgc865da808ad568cgmh1guz124w6yb6w421": "spider",
    "xq7_3nw17862z6952": "loafer",
    "xq7_7dfxg88gxfd7zw123u2222u321": "weekender",
    "xq10_o5995ozes88sezw33": "copperhead",
    "xq12_fh1i0i1hfzw8sms8zxfjf": "Schick engine",
}


class CensusEntry(TypedDict):
    name: str
    apgcode: str | None
    count: int


def object_name(apgcode: str | None, population: int, period: int, *, moves: bool) -> str:
    """The object's own name, or else a description."""
    if apgcode in NAMES:
        return NAMES[apgcode]
    if moves or period > 1:
        return f"period-{period} {'spaceship' if moves else 'oscillator'}"
    return f"{population}-cell still life"


def counted(count: int, name: str) -> str:
    """Such as "1 loaf", "5 loaves" or "2 tubs with tail"."""
    if count == 1:
        return f"1 {name}"
    noun, *rest = re.split(r"(?= with | on )", name)
    stem = re.sub(r"(?<=loa)f$", "ve", re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(?<=x)$", "e", noun)))
    return f"{count:,} {stem}s{''.join(rest)}"


def speed(dx: int, dy: int, period: int) -> str:
    """In lowest terms, for dx >= dy >= 0."""
    divisor = gcd(dx, dy, period)
    dx, dy, period = dx // divisor, dy // divisor, period // divisor
    per_generation = f"c/{period}" if period > 1 else "c"
    if 0 < dy < dx:
        return f"({dx},{dy}){per_generation} oblique"
    return f"{dx if dx > 1 else ''}{per_generation} {'diagonal' if dy else 'orthogonal'}"

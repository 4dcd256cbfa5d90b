"""The tables that need no file. Their states are numbered as in Golly, so that its patterns run."""

_ANY = "\n".join(f"var {name}={{any}}" for name in "abcdefg")

WIREWORLD = f"""\
@RULE WireWorld
Brian Silverman's rule for electronic circuits.

@TABLE
n_states:4
neighborhood:Moore
symmetries:permute
var any={{0,1,2,3}}
{_ANY}
var no={{0,2,3}}
var no1={{no}}
var no2={{no}}
var no3={{no}}
var no4={{no}}
var no5={{no}}
# A head becomes a tail, and a tail becomes wire.
1, any,a,b,c,d,e,f,g, 2
2, any,a,b,c,d,e,f,g, 3
# Wire becomes a head beside one or two heads.
3, 1,any,no,no1,no2,no3,no4,no5, 1

@NAMES
0 Empty
1 Electron head
2 Electron tail
3 Wire
"""

LANGTONS_ANT = """\
@RULE Langtons-Ant
An ant turns right on an empty cell and left on a painted one, flips the cell, and steps forward.
Ants that would step onto the same cell are all lost.

@TABLE
n_states:10
neighborhood:vonNeumann
symmetries:none
# What is left of a cell when any ant has gone.
var empty={0,6,7,8,9}
var painted={1,2,3,4,5}
# The ants that come in from the north, east, south and west, and all else that can be there.
var n={3,9}
var e={4,6}
var s={5,7}
var w={2,8}
var not_n={0,1,2,4,5,6,7,8}
var not_e={0,1,2,3,5,7,8,9}
var not_s={0,1,2,3,4,6,8,9}
var not_w={0,1,3,4,5,6,7,9}
var a={empty,painted}
var b={a}
var c={a}
var d={a}
empty,   not_n,not_e,s,not_w, 2
empty,   not_n,not_e,not_s,w, 3
empty,   n,not_e,not_s,not_w, 4
empty,   not_n,e,not_s,not_w, 5
painted, not_n,not_e,s,not_w, 6
painted, not_n,not_e,not_s,w, 7
painted, n,not_e,not_s,not_w, 8
painted, not_n,e,not_s,not_w, 9
empty,   a,b,c,d, 0
painted, a,b,c,d, 1

@NAMES
0 Empty
1 Painted
2 Ant facing north
3 Ant facing east
4 Ant facing south
5 Ant facing west
6 Ant on paint, facing north
7 Ant on paint, facing east
8 Ant on paint, facing south
9 Ant on paint, facing west
"""

FILES = {"WireWorld": WIREWORLD, "Langtons-Ant": LANGTONS_ANT}
COLOURS = {
    "WireWorld": [None, "#3b8ef0", "#e5484d", "#d9a52b"],
    "Langtons-Ant": [None, None, *["#e5484d"] * 4, *["#e8833a"] * 4],
}
"""Apart from the files, which could not leave a colour to the theme."""

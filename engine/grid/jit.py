"""Machine code for one rule's circuit, which steps the rows of a tile that are due.

It is compiled by LLVM without Numba, in tens of milliseconds, on a thread of its own. Until it is there the kernel
runs the rule as data, so nobody waits, and a rule that is hardly run is never compiled.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from llvmlite import binding, ir

from engine.grid.gates import Gate, gates_for
from engine.grid.vectors import COMPILED_ROWS, TILE_FUNCTION

MOST_KEPT = 64  # rules; the code of each takes well under a megabyte
WORTH_COMPILING = 4096  # steps of a tile: a few milliseconds of running the rule as data

_WORD, _LANE = ir.IntType(64), ir.IntType(32)
_VECTOR = ir.VectorType(_WORD, COMPILED_ROWS)

Logic = Callable[[Any, int, list[Any]], Any]
"""Builds a Gate's table on three vectors of COMPILED_ROWS words."""


class Code(NamedTuple):
    address: int = 0
    engine: Any = None  # which owns the memory


class Compiler:
    """Keeps the code of the rules that ran last, and compiles one at a time."""

    def __init__(self) -> None:
        self._rules: OrderedDict[bytes, Code | int] = OrderedDict()  # the code, or the work that was done without it
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None

    def code_for(self, table: bytes, work: int) -> Code:
        """The address is 0 until it is ready, and is good while the result is held. `work` counts steps of a tile."""
        with self._lock:
            known = self._rules.pop(table, 0)
            self._rules[table] = known = known if isinstance(known, Code) else known + work
            if len(self._rules) > MOST_KEPT:
                self._rules.popitem(last=False)
            if isinstance(known, Code):
                return known
            if known >= WORTH_COMPILING and not (self._thread and self._thread.is_alive()):
                self._rules[table] = Code()
                thread = threading.Thread(target=self._compile, args=[table], name="circuit", daemon=False)
                with suppress(RuntimeError):  # a job near its limit on memory may have none for a thread
                    thread.start()
                    self._thread = thread
            return Code()

    def wait(self) -> None:
        """Until what is being compiled is ready."""
        if thread := self._thread:
            thread.join()

    def _compile(self, table: bytes) -> None:
        code = compile_table(table)
        with self._lock:
            if table in self._rules:
                self._rules[table] = code


COMPILER = Compiler()


def compile_table(table: bytes, *, portable: bool = False) -> Code:
    return compile_step(partial(_module, gates_for(table)), portable=portable)


def compile_step(module: Callable[[Logic], Any], *, portable: bool = False) -> Code:
    """The function "step" of a module, which is built with the kind of gate that suits the processor.

    With `portable`, it does without the instructions that only some processors of this kind have.
    """
    features = binding.get_host_cpu_features()
    tuning = {} if portable else {"cpu": binding.get_host_cpu_name(), "features": features.flatten()}
    machine = binding.Target.from_default_triple().create_target_machine(opt=1, jit=True, **tuning)
    source = module(_ternary if features.get("avx512f") and not portable else _logic)
    engine = binding.create_mcjit_compiler(binding.parse_assembly(str(source), binding.create_context()), machine)
    engine.finalize_object()
    return Code(engine.get_function_address("step"), engine)


def _module(gates: list[Gate], gate: Logic) -> Any:
    module = ir.Module()
    function = ir.Function(module, TILE_FUNCTION, "step")
    old, new, to_west, west_bit, to_east, east_bit, mask, first_due, last_start = function.args
    entry, loop, done = (function.append_basic_block() for _ in range(3))
    builder = ir.IRBuilder(entry)
    ones, west_bit, east_bit, mask = (_spread(builder, word) for word in (_WORD(1), west_bit, east_bit, mask))
    east_column = builder.shl(ones, east_bit)
    builder.branch(loop)

    builder.position_at_end(loop)
    due, *changed = (builder.phi(_WORD) for _ in range(4))
    lowest = builder.cttz(due, ir.IntType(1)(1))
    start = builder.select(builder.icmp_unsigned("<", lowest, last_start), lowest, last_start)

    def address(words: Any, *offsets: Any) -> Any:
        for offset in (start, *offsets):
            words = builder.gep(words, [offset])
        return builder.bitcast(words, _VECTOR.as_pointer())

    signals = []
    for line in map(_WORD, (1, 0, -1)):
        west, centre, east = (builder.load(address(old, line, to), align=8) for to in (to_west, _WORD(0), to_east))
        signals += [
            builder.or_(builder.lshr(centre, ones), builder.shl(east, east_bit)),
            centre,
            builder.or_(builder.shl(centre, ones), builder.lshr(west, west_bit)),
        ]
    for table, inputs in gates:
        signals.append(gate(builder, table, [signals[n] for n in inputs]))
    cells = builder.and_(signals[-1], mask)
    changes = builder.xor(cells, builder.load(address(new), align=8))
    builder.store(cells, address(new), align=8)

    still_due = builder.and_(due, builder.shl(_WORD(-1 << COMPILED_ROWS), start))
    due.add_incoming(first_due, entry)
    due.add_incoming(still_due, loop)
    results = TILE_FUNCTION.return_type(None)
    for index, (rows, columns) in enumerate(zip(changed, (mask, ones, east_column), strict=True)):
        lanes = builder.icmp_unsigned("!=", builder.and_(changes, columns), _VECTOR(None))
        bits = builder.zext(builder.bitcast(lanes, ir.IntType(COMPILED_ROWS)), _WORD)
        more_rows = builder.or_(rows, builder.shl(bits, start))
        rows.add_incoming(_WORD(0), entry)
        rows.add_incoming(more_rows, loop)
        results = builder.insert_value(results, more_rows, index)
    builder.cbranch(builder.icmp_unsigned("!=", still_due, _WORD(0)), loop, done)
    ir.IRBuilder(done).ret(results)
    return module


def _spread(builder: Any, word: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), word, _LANE(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_LANE, COMPILED_ROWS)(None))


def _ternary(builder: Any, table: int, inputs: list[Any]) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3 + [_LANE])
    instruction = builder.module.declare_intrinsic("llvm.x86.avx512.pternlog.q.512", fnty=kind)
    return builder.call(instruction, [*inputs, _LANE(table)])


def _logic(builder: Any, table: int, inputs: list[Any]) -> Any:
    """A gate in two-input operations. LLVM drops those that a constant makes needless."""
    if not inputs:
        return _VECTOR([-table] * COMPILED_ROWS)
    first, *others = inputs
    if_set, if_clear = divmod(table, 1 << (1 << len(others)))
    if not if_set:
        return builder.and_(builder.not_(first), _logic(builder, if_clear, others))
    change = builder.and_(first, _logic(builder, if_clear ^ if_set, others))
    return builder.xor(_logic(builder, if_clear, others), change)

from engine import read_pattern
from engine.evolution import universe_for
from tests.support.corpus import corpus_bytes, digest, each_entry


@each_entry(lambda entry: "after" in entry)
def test_a_real_file_has_gollys_cells_after_100_and_1000_generations(entry):
    pattern = read_pattern(corpus_bytes(entry["file"]))
    plane = universe_for(pattern)
    for generation in (100, 1000):
        plane.advance(pattern.generation + generation - plane.generation)
        found = {"population": plane.population, "digest": digest(plane.extract().cells())}
        assert found == entry["after"][str(generation)]


def test_life_inside_life_has_gollys_population_after_65536_generations():
    plane = universe_for(read_pattern(corpus_bytes("metapixel-galaxy.mc.gz")))
    plane.advance(2**16)
    assert plane.population == 6_592_291

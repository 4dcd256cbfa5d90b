"""Run as `python -m benchmarks.load [SCENARIO ...]`. All traffic stays on loopback."""

import argparse
import gc
import resource
import sys

from benchmarks.load import audience, crowd, other_crowds, rig, searches, worker

SCENARIOS = {
    scenario.__name__: scenario
    for scenario in (
        crowd.crowd,
        other_crowds.plane,
        other_crowds.processes,
        other_crowds.nginx,
        other_crowds.uvicorn,
        audience.studio,
        searches.searching,
        worker.rooms,
        worker.recovery,
        audience.churn,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.load")
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help=f"{', '.join(SCENARIOS)} (default: all)")
    names = parser.parse_args().scenarios or list(SCENARIOS)
    if unknown := set(names) - set(SCENARIOS):
        parser.error(f"no such scenario: {', '.join(unknown)}")
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 20_000), most_files))
    gc.set_threshold(100_000, 50, 100)  # the generator's own pauses would count as the server's
    for name in names:
        print(f"{name}: {SCENARIOS[name].__doc__}", flush=True)
        SCENARIOS[name]()
    sys.exit(f"Missed: {'; '.join(rig.misses)}" if rig.misses else 0)


if __name__ == "__main__":
    main()

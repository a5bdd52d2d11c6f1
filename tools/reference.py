"""Rewrite the recordings in tests/reference, and print what moved: `python -m tools.reference`."""

import argparse
import os
import sys

from tests.reference.recording import FOLDER, Recording, differences
from tests.reference.scenarios import SCENARIOS, record


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SCENARIO", help="by default, all")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if anything moved")
    arguments = parser.parse_args()
    names = arguments.names or list(SCENARIOS)
    if unknown := [name for name in names if name not in SCENARIOS]:
        parser.error(f"there is no scenario {unknown[0]}; there are {', '.join(SCENARIOS)}")

    os.environ["REALIZER_VOICE"] = "en-us"
    changed = 0
    for name in names:
        recording = record(name)
        is_stored = (FOLDER / f"{name}.npz").exists()
        moved = differences(Recording.load(name), recording) if is_stored else ["not recorded before"]
        if moved:
            changed += 1
            print(name, *moved, sep="\n  ")
            if not arguments.check:
                recording.save(name)
    print(f"{changed} of {len(names)} scenarios {'differ' if arguments.check else 'rewritten'}")
    return 1 if arguments.check and changed else 0


if __name__ == "__main__":
    sys.exit(main())

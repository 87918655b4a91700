"""Time everything that users call, beside the fastest peer: ``python -m benchmarks.speed``.

Name sections to run only those. Every library may use all cores, so keep the machine idle.
"""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

from .timing import duration, print_table

DEPENDENCIES = "joblib, numba, pandas, scipy.ndimage, sklearn.cluster, sklearn.neighbors, tqdm"
FIRST_CALL = "helpers.pairwise_dtw([[0, 1], [1, 2]])"


def _in_new_process(setup: str, statement: str, **environment: str) -> float:
    code = f"{setup}; from time import time; t = time(); {statement}; print(time() - t)"
    command = [sys.executable, "-c", code]
    return float(subprocess.check_output(command, env=os.environ | environment))


def print_start_up() -> None:
    """Time the import and the first call, each in a new process."""
    times = {}
    for name, setup in [("", "pass"), (", beyond its dependencies", f"import {DEPENDENCIES}")]:
        runs = [_in_new_process(setup, "import helpers") for _ in range(3)]
        times[f"`import helpers`{name}"] = min(runs)
    with tempfile.TemporaryDirectory() as cache:
        for name in ("First DTW call ever, which compiles", "First DTW call of a later run"):
            times[name] = _in_new_process("import helpers", FIRST_CALL, NUMBA_CACHE_DIR=cache)
    print("| Step | Time |\n|---|--:|")
    for name, value in times.items():
        print(f"| {name} | {duration(value)} |")


def main() -> None:
    """Print a Markdown table for each section."""
    os.environ["TQDM_DISABLE"] = "1"  # tqdm reads this when it is imported
    from helpers.data.har import find_har

    from .speed_alone import print_alone
    from .speed_dtw import dtw_jobs
    from .speed_estimators import fitted_jobs, map_jobs, point_jobs, sparse_jobs
    from .speed_functions import function_jobs
    from .speed_readers import reader_jobs

    tables = {
        "dtw": dtw_jobs,
        "points": point_jobs,
        "sparse": sparse_jobs,
        "fitted": fitted_jobs,
        "map": map_jobs,
        "functions": function_jobs,
        "readers": reader_jobs,
    }
    # A child's peak memory starts at its parent's, so "large" runs while this process is small.
    known = ["large", *tables, "start"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=", ".join(known))
    parser.add_argument("--release", type=Path, help="a copy of another release, to time beside")
    options = parser.parse_args()
    sections = options.sections or known
    if unknown := set(sections) - set(known):
        parser.error(f"no section {min(unknown)}; choose from {', '.join(known)}")
    print(platform.platform(), f"{os.cpu_count()} cores, Python {platform.python_version()}")
    for section in sorted(sections, key=known.index):
        print(f"\n## {section}\n")
        if section == "start":
            print_start_up()
        elif section == "large":
            print_alone(options.release, find_har() is not None)
        else:
            print_table(tables[section]())


if __name__ == "__main__":
    main()

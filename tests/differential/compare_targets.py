"""Runs one seeded program on several targets. Each must print what the first one prints."""

import argparse
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from plan import MOST_PROCESSES, choose_cases
from writer import list_slots, write_program

sys.path.append(str(Path(__file__).resolve().parents[1] / "launch"))
from launch import CONFIGURATIONS, SKIPPED, Launcher, add_options  # noqa: E402

MOST_FAULTS = 10


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="+", choices=CONFIGURATIONS)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", type=float, default=1, help="1 is about 200 cases")
    parser.add_argument("--models", type=int, choices=(1, 2), default=1)
    parser.add_argument("--case", type=int, action="append", help="keep only this case")
    parser.add_argument("-n", type=int, action="append", choices=range(1, MOST_PROCESSES + 1),
                        metavar="N", help="a process count; default 1, 2, 3, 4 and 7")
    parser.add_argument("--print", action="store_true", help="print the program; do not run it")
    add_options(parser)
    return parser.parse_args()


def run_target(launcher, source, counts, seconds):
    started = time.monotonic()
    runs = {}
    for processes in counts:
        runs[processes] = launcher.run(source, processes, flags=["--no-verify"], seconds=seconds)
        if runs[processes].returncode:
            break
    return runs, time.monotonic() - started


def find_faults(run, reference, processes, labels):
    lines = run.stdout.splitlines()
    if run.returncode or len(lines) != len(labels) * processes:
        return [f"status {run.returncode} after {len(lines)} lines\n{run.stderr[:3000]}"]
    ranks = {}
    for position, (line, wanted) in enumerate(zip(lines, reference.stdout.splitlines())):
        if line != wanted:
            ranks.setdefault(labels[position // processes], []).append(position % processes)
    return [f"ranks {wrong} differ in {label}" for label, wrong in ranks.items()]


def compare(results, labels):
    references, _ = next(iter(results.values()))
    has_passed = True
    for name, (runs, seconds) in results.items():
        faults = [f"  on {processes}: {fault}" for processes, run in runs.items()
                  for fault in find_faults(run, references.get(processes, run), processes, labels)]
        print(f"{name}: {len(faults)} faults, {seconds:.1f} s", *faults[:MOST_FAULTS], sep="\n")
        has_passed &= not faults
    return has_passed


def main():
    options = parse_options()
    cases = choose_cases(options.seed, options.size, options.models)
    numbers = options.case or range(len(cases))
    cases = [cases[number] for number in numbers]
    text = write_program(cases, options.seed, options.models)
    if options.print:
        print(text, end="")
        return 0
    labels = [f"case {numbers[index]} on {name}: {cases[index]}"
              for index, name in list_slots(cases)]
    print(f"seed {options.seed}, {len(cases)} cases")
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        source = Path(folder, "differential.mlir")
        source.write_text(text, encoding="utf-8")
        wanted = [Launcher(options, name, folder, c_flags="") for name in options.targets]
        launchers = [launcher for launcher in wanted if not launcher.report_missing()]
        if len(launchers) < min(2, len(wanted)):
            return SKIPPED
        jobs = {launcher.name: pool.submit(run_target, launcher, source,
                                           options.n or (1, 2, 3, 4, 7),
                                           round(240 * max(options.size, 1)))
                for launcher in launchers}
        results = {name: job.result() for name, job in jobs.items()}
    if not compare(results, labels):
        return 1
    return 0 if results.keys() == set(options.targets) else SKIPPED


if __name__ == "__main__":
    sys.exit(main())

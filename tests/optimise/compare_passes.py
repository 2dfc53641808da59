"""Random loops must print the same with and without each pass, and the passes must change many."""

import argparse
import random
import re
import shutil
import sys
import tempfile
from pathlib import Path

from loops import choose_loop
from write_c import write_c
from write_ir import write_ir

sys.path.append(str(Path(__file__).resolve().parents[1] / "launch"))
import launch  # noqa: E402

PROCESSES = 3
# The flags, and for each remark the share of the loops that must get it.
EVERYTHING = (["--pass=vectorise,strip-mine,overlap,unroll,vectorise", "--strip-size=5"],
              {"loop vectorised": 0.4, "loop strip-mined": 0.1, "loop unrolled": 0.05})
PIPELINES = (
    (["--pass=vectorise"], {"loop vectorised": 0.4, "loop vectorised: one (bulk|strided)": 0.05,
                            "loop vectorised: .* buffer": 0.2, "loop vectorised: .* nest": 0.01}),
    (["--pass=strip-mine", "--strip-size=4"], {"loop strip-mined": 0.1}),
    (["--pass=unroll"], {"loop unrolled": 0.4}),
    (["--pass=overlap"], {"transfer overlapped": 0.03}),
    (["--pass=strip-mine,vectorise", "--strip-size=3"], {"loop vectorised": 0.4}),
    (["--pass=unroll,vectorise,strip-mine", "--unroll-factor=2", "--strip-size=1"],
     {"loop vectorised": 0.3}),
    EVERYTHING,
)


def run(launcher, source, flags):
    result = launcher.run(source, PROCESSES, flags=["--no-verify", "--remarks", *flags])
    if result.returncode:
        sys.exit(f"{source.name} with {flags} on {launcher.name}: status {result.returncode}\n"
                 f"{result.stderr[-3000:]}")
    return sorted(result.stdout.splitlines(), key=lambda line: int(line.split()[1])), result.stderr


def compare(launcher, programs, pipeline):
    flags, shares = pipeline
    remarks = ""
    for source, loops, expected in programs:
        lines, errors = run(launcher, source, flags)
        remarks += errors
        wrong = [line for line in expected if line not in set(lines)]
        if wrong or len(lines) != len(expected):
            sys.exit(f"{source.name} with {flags} on {launcher.name} differs at "
                     f"{wrong and (wrong[0], loops[int(wrong[0].split()[1])])}")
    total = sum(len(loops) for _, loops, _ in programs)
    for remark, share in shares.items():
        count = len(re.findall("remark: " + remark, remarks))
        print(f"{launcher.name} {flags[0]}: '{remark}' {count} times for {total} loops")
        if count < share * total:
            sys.exit(f"expected at least {share:.0%}")


def write_programs(options, folder):
    simulator = launch.Launcher(options, "sim", folder)
    for seed in range(options.first_seed, options.first_seed + options.seeds):
        rng = random.Random(seed)
        loops = [choose_loop(rng, PROCESSES) for _ in range(options.loops)]
        source = Path(options.keep or folder, f"seed{seed}.{options.language}")
        source.write_text((write_c if options.language == "c" else write_ir)(loops, PROCESSES))
        expected, _ = run(simulator, source, [])
        if len(expected) != PROCESSES * len(loops):
            sys.exit(f"{source.name} prints {len(expected)} lines")
        yield source, loops, expected


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("configurations", nargs="+", choices=launch.CONFIGURATIONS)
    parser.add_argument("--language", choices=("mlir", "c"), default="mlir")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--loops", type=int, default=100)
    parser.add_argument("--keep", help="a folder for the programs")
    launch.add_options(parser)
    options = parser.parse_args()
    if options.language == "c" and not shutil.which("oshcc"):
        print("skipped without OpenSHMEM's header")
        return launch.SKIPPED
    status = 0
    with tempfile.TemporaryDirectory() as folder:
        programs = list(write_programs(options, folder))
        for name in options.configurations:
            launcher = launch.Launcher(options, name, folder)
            if launcher.report_missing():
                status = launch.SKIPPED
                continue
            for pipeline in PIPELINES if name == "sim" else [EVERYTHING]:
                compare(launcher, programs, pipeline)
    return status


if __name__ == "__main__":
    sys.exit(main())

"""Holds the verdicts of `spmd-verify check`, and those of its proof alone, against the oracle."""

import argparse
import collections
import functools
import json
import multiprocessing
import pathlib
import random
import subprocess
import sys

import oracle
from generator import generate
from mutations import mutate
from outline import outline
from printer import print_program
from shrink import shrink

MUTATED_SHARE = 0.75
SECOND_LOOK = 24  # A warning is held needless only after every count up to this one has run.
SECONDS_UNTIL_HUNG = 120
PROVED_RULES = ('collective-order', 'collective-argument', 'deadlock')
FAILURES = ('wrong', 'missed', 'false', 'crash')
FAULTY = ('witnessed', 'unwitnessed', 'wrong', 'missed')
SHORTFALLS = ('unproved', 'unwitnessed')
MEANINGS = {
    'proved': 'correct, and verified',
    'unproved': 'correct, but not verified',
    'witnessed': 'faulty, with a true witness',
    'unwitnessed': 'faulty, with a warning only',
    'unjudged': 'neither correct nor faulty for the oracle',
    'wrong': 'faulty, but verified',
    'missed': 'faulty, but without a finding of the proof',
    'false': 'reported with a witness that does not fail',
    'crash': 'without a report',
}

Result = collections.namedtuple('Result', 'label reason witnesses', defaults=[()])


class Crash(Exception):
    """A tool gives no report; the argument says why."""


def make_case(seed, number):
    """The program of that number, and the name of its mutation if it has one."""
    source = random.Random(f'{seed}/{number}')
    program = generate(source)
    return mutate(source, program) if source.random() < MUTATED_SHARE else (program, None)


def output_of(command, text, statuses):
    """Runs a tool on IR text. Raises Crash unless it ends quietly, with one of the statuses."""
    try:
        run = subprocess.run(command, input=text, capture_output=True, text=True,
                             timeout=SECONDS_UNTIL_HUNG)
    except subprocess.TimeoutExpired:
        raise Crash(f'{" ".join(command)} hangs') from None
    if run.returncode not in statuses or run.stderr:
        raise Crash(f'{" ".join(command)} has status {run.returncode}: {run.stderr.strip()[:500]}')
    return run.stdout


def classify(program, report, every_up_to=0):
    findings = report['findings']
    witnesses = [finding for finding in findings if finding['severity'] == 'error']
    is_witnessed = False
    for witness in witnesses:
        size = witness.get('processes')
        outcome = oracle.run(program, size) if size else oracle.Outcome(oracle.CORRECT)
        if outcome.rule == oracle.CORRECT:
            return Result('false', f'no fault with {size} processes: {witness["message"]}')
        is_witnessed |= outcome.is_fault
    if is_witnessed:
        return Result('witnessed', '', tuple(witness['processes'] for witness in witnesses))
    is_verified = report['verdict'] == 'verified'
    outcome = oracle.judge(program, every_up_to if is_verified else max(every_up_to, SECOND_LOOK))
    if outcome.is_fault:
        return Result('wrong' if is_verified else 'unwitnessed',
                      f'{outcome.reason} [{outcome.rule}]')
    if outcome.rule == oracle.UNJUDGED:
        return Result('unjudged', outcome.reason)
    if is_verified:
        return Result('proved', '')
    return Result('unproved', '{message} [{rule}]'.format(**findings[0]))


def judge_proofs(program, result, silent):
    """The simulator's finding must not be all that stands between a mismatch and `verified`.

    `silent` names the runs of the proof that found nothing.
    """
    if silent and result.label in ('witnessed', 'unwitnessed'):
        for size in *result.witnesses, *oracle.process_counts(program, SECOND_LOOK):
            outcome = oracle.run(program, size)
            if outcome.rule in PROVED_RULES or oracle.NULL_COMMUNICATOR in outcome.reason:
                return Result('missed', f'{" and ".join(silent)}: {outcome.reason}')
    return result


def examine(options, program):
    text = print_program(program)
    try:
        report = output_of([options.tool, 'check', '--format=json', '-'], text, (0, 1))
        silent = [' '.join(['prove', *flags]) for flags in ([], ['--hasty'])
                  if not output_of([options.prove, '/dev/stdin', *flags], text, (0,))]
        result = classify(program, json.loads(report), options.up_to)
    except (Crash, json.JSONDecodeError) as crash:
        return Result('crash', str(crash))
    return judge_proofs(program, result, silent)


def run_case(options, number):
    program, mutation = make_case(options.seed, number)
    return examine(options, program), mutation


def keep_case(options, case):
    """Writes a case, shrunk, with what is the matter with it."""
    number, label = case
    program, mutation = make_case(options.seed, number)
    program = shrink(program, lambda smaller: examine(options, smaller).label == label,
                     keeps_values=label == 'unproved')
    sizes = oracle.process_counts(program, max(options.up_to, SECOND_LOOK))
    failing = [str(size) for size in sizes if oracle.run(program, size).is_fault]
    comment = [f'Seed {options.seed}, program {number}, mutation {mutation}: {MEANINGS[label]}.',
               *examine(options, program).reason.splitlines(),
               f'Process counts at which the oracle finds a fault: {", ".join(failing) or "none"}.',
               '', *outline(program)]
    path = options.keep / f'{label}-{options.seed}-{number}.mlir'
    path.write_text(''.join(f'// {line}'.rstrip() + '\n' for line in comment)
                    + print_program(program))


def report_share(title, good, total, target):
    """Prints a share, and returns whether it meets its target."""
    share = 100 * good / total if total else 0
    is_met = share >= target
    print(f'{title}: {good} of {total}, {share:.2f}% (target {target:g}%)'
          + ('' if is_met else ' FALLS SHORT'))
    return is_met


def summarise(options, results):
    """Prints the figures, and returns whether the run passes."""
    counts = collections.Counter(result.label for result, _ in results)
    mutants = collections.Counter(result.label for result, mutation in results if mutation)
    for number, (result, _) in enumerate(results):
        if result.label in FAILURES:
            print(f'program {number} is {MEANINGS[result.label]}: {result.reason}')
    print(f'seed {options.seed}\nprograms  mutants')
    for label, meaning in MEANINGS.items():
        print(f'{counts[label]:8} {mutants[label]:8}  {meaning}')
    reasons = collections.Counter(result.reason for result, _ in results
                                  if result.label == 'unjudged')
    for reason, count in reasons.most_common():
        print(f'unjudged, {reason}: {count}')
    shares = [report_share('correct programs proved', counts['proved'],
                           counts['proved'] + counts['unproved'], options.proved),
              report_share('faulty programs witnessed', counts['witnessed'],
                           sum(counts[label] for label in FAULTY),
                           options.witnessed)]
    return all(shares) and not any(counts[label] for label in FAILURES)


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('tool', help='the path of spmd-verify')
    parser.add_argument('prove', help='the path of tests/analyses/prove')
    parser.add_argument('--seed', type=int, default=1)
    parser.add_argument('--count', type=int, default=200, help='how many programs')
    parser.add_argument('--jobs', type=int, default=1)
    parser.add_argument('--up-to', type=int, default=0, metavar='N',
                        help='let the oracle also run every process count up to N')
    parser.add_argument('--keep', type=pathlib.Path, metavar='DIR',
                        help='write there, shrunk, each case that the verifier does not get right')
    parser.add_argument('--keep-at-most', type=int, metavar='N', help='of each kind')
    parser.add_argument('--proved', type=float, default=95, metavar='PERCENT')
    parser.add_argument('--witnessed', type=float, default=98, metavar='PERCENT')
    return parser.parse_args()


def main():
    options = parse_options()
    with multiprocessing.Pool(options.jobs) as pool:
        results = pool.map(functools.partial(run_case, options), range(options.count), 10)
        passes = summarise(options, results)
        sys.stdout.flush()
        if options.keep:
            options.keep.mkdir(parents=True, exist_ok=True)
            for label in FAILURES + SHORTFALLS:
                cases = [(number, label) for number, (result, _) in enumerate(results)
                         if result.label == label]
                pool.map(functools.partial(keep_case, options), cases[:options.keep_at_most], 1)
    return 0 if passes else 1


if __name__ == '__main__':
    sys.exit(main())

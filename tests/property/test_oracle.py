"""Tests the judge itself: the oracle on programs with known outcomes, and the driver's labels."""

import sys
import unittest

import oracle
import tree as t
from check_verdicts import Crash, Result, classify, judge_proofs, make_case, output_of
from scope import ONE, WORLD, ZERO, first, when
from shrink import shrink

RANK, SIZE = WORLD.rank, WORLD.size
BUFFER, PART, REQUEST = t.Name('buffer'), t.Name('part'), t.Name('request')
BARRIER = t.Collective('barrier', t.World())
FILL = t.Array('buffer', ONE, RANK)
HALVES = t.Split('part', t.World(), t.Binary('%', RANK, t.Const(2)), RANK)


def main(*statements):
    return t.Program((), (t.Function('main', (), (*statements, t.Finalize()), ZERO),))


def is_rank(rank):
    return t.Compare('==', RANK, t.Const(rank))


def in_place(kind, comm=t.World(), **fields):
    return t.Collective(kind, comm, BUFFER, BUFFER, **{'count': ONE, **fields})


BY_BUFFER = when(t.Compare('>', first(BUFFER), ZERO), BARRIER)
PART_BARRIER = t.Collective('barrier', PART)
STARTED = in_place('bcast', root=ZERO, request='request')

# Statements, and the least process count at which they fail with the rule.
FAULTY = [
    ((when(is_rank(0), BARRIER),), 2, 'collective-order'),
    ((when(is_rank(32), BARRIER),), 33, 'collective-order'),
    ((when(t.Compare('==', t.Binary('/', RANK, t.Const(4)), t.Const(6)), BARRIER),),
     25, 'collective-order'),
    ((t.For('i', ZERO, t.Binary('/', RANK, t.Const(3)), (BARRIER,)),), 4, 'collective-order'),
    ((FILL, in_place('scan', operator='SUM'), BY_BUFFER), 2, 'collective-order'),
    ((FILL, HALVES, in_place('bcast', PART, root=ZERO), BY_BUFFER, t.Free(PART)),
     2, 'collective-order'),
    ((t.If(is_rank(0), (BARRIER,), (t.Collective('barrier', t.World(), request='request'),
                                    t.Wait(REQUEST))),), 2, 'collective-order'),
    ((FILL, t.Table('table', ONE, 'records'), t.Put(t.Name('table'), ZERO, BUFFER),
      in_place('bcast', root=ZERO), t.Store(t.Entry(t.Name('table'), ZERO), ZERO, RANK), BY_BUFFER),
     2, 'collective-order'),
    ((FILL, in_place('bcast', root=RANK)), 2, 'collective-argument'),
    ((FILL, in_place('allreduce', operator=t.Select(is_rank(2), 'MIN', 'MAX'))),
     3, 'collective-argument'),
    ((HALVES, t.If(is_rank(0), (BARRIER, PART_BARRIER), (PART_BARRIER, BARRIER)), t.Free(PART)),
     3, 'deadlock'),
    ((FILL, in_place('bcast', root=ONE)), 1, 'invalid-argument'),
    ((FILL, in_place('bcast', root=ZERO, count=SIZE)), 2, 'invalid-argument'),
    ((t.Split('part', t.World(), t.Const(-1), ZERO), PART_BARRIER), 1, 'invalid-argument'),
    ((FILL, STARTED), 1, 'request'),
    ((FILL, STARTED, BY_BUFFER, t.Wait(REQUEST)), 1, 'request'),
    ((when(is_rank(1), t.Exit(0)),), 2, 'lifecycle'),
    ((when(is_rank(1), t.Return(ONE)),), 2, 'lifecycle'),
]
CORRECT = [
    (t.If(is_rank(0), (BARRIER,), (BARRIER,)),),
    (t.For('i', ZERO, RANK, (t.Break(),)), t.For('j', ZERO, SIZE, (BARRIER,))),
    (FILL, in_place('allreduce', operator='SUM'), BY_BUFFER),
    (FILL, STARTED, BARRIER, t.Wait(REQUEST), BY_BUFFER),
    (HALVES, when(t.Compare('==', HALVES.colour, ZERO), PART_BARRIER), t.Free(PART)),
    (when(is_rank(1), t.Exit(1)), BARRIER),
    (t.Assert(is_rank(0)), BARRIER),
]
UNJUDGED = [
    (FILL, t.Store(BUFFER, RANK, ZERO)),
    (t.Let('x', t.Binary('/', ONE, RANK)),),
    (t.While(is_rank(0), ()),),
    (HALVES,),
    (t.Table('table', ONE, 'comms'), t.Collective('barrier', t.Entry(t.Name('table'), ZERO))),
]


class Oracle(unittest.TestCase):
    def test_faults(self):
        for statements, least, rule in FAULTY:
            with self.subTest(statements):
                program = main(*statements)
                self.assertEqual([oracle.run(program, size).rule for size in range(1, least + 1)],
                                 [oracle.CORRECT] * (least - 1) + [rule])
                self.assertEqual(oracle.judge(program).rule, rule)

    def test_programs_without_faults(self):
        for rule, programs in (oracle.CORRECT, CORRECT), (oracle.UNJUDGED, UNJUDGED):
            for statements in programs:
                with self.subTest(statements):
                    self.assertEqual(oracle.judge(main(*statements)).rule, rule)

    def test_a_buffer_on_the_stack_goes_with_its_function(self):
        caller, = main(t.Call('result', t.Address('start'), ()), t.Exit(1)).functions
        for on_heap, rule in (False, 'request'), (True, oracle.CORRECT):
            start = t.Function('start', (), (t.Array('buffer', ONE, RANK, on_heap), STARTED), ZERO)
            self.assertEqual(oracle.run(t.Program((), (start, caller)), 1).rule, rule)

    def test_data(self):
        for kind, received in (('bcast', [[3], [3]]), ('allreduce', [[4], [4]]),
                               ('scan', [[1], [4]]), ('exscan', [[None], [1]]),
                               ('allgather', [[1, 3], [1, 3]])):
            self.assertEqual(oracle.exchange(kind, (1, 'SUM', 1), [[1], [3]]), received)
        for kind, received in ('scatter', [[3], [4]]), ('alltoall', [[1, 3], [2, 4]]):
            self.assertEqual(oracle.exchange(kind, (1, None, 1), [[1, 2], [3, 4]]), received)

    def test_a_split_orders_by_key_then_rank(self):
        made = oracle.split([4, 5, 6, 7], [(0, 1), (-1, 0), (0, 0), (0, 1)])
        self.assertEqual((made[0].ranks, made[1]), ({6: 0, 4: 1, 7: 2}, None))


class Driver(unittest.TestCase):
    def test_labels(self):
        def report(verdict, severity=None, **fields):
            finding = dict(rule='collective-order', message='', severity=severity, **fields)
            return {'verdict': verdict, 'findings': [finding] if severity else []}

        correct, faulty = main(BARRIER), main(when(is_rank(2), BARRIER))
        for program, answer, label in (
                (correct, report('verified'), 'proved'),
                (correct, report('unproven', 'warning'), 'unproved'),
                (correct, report('error', 'error', processes=2), 'false'),
                (faulty, report('verified'), 'wrong'),
                (faulty, report('unproven', 'warning'), 'unwitnessed'),
                (faulty, report('error', 'error', processes=2), 'false'),
                (faulty, report('error', 'error', processes=3), 'witnessed')):
            self.assertEqual(classify(program, answer).label, label)

    def test_a_witness_does_not_hide_a_wrong_proof(self):
        witnessed = Result('witnessed', '')
        mismatch = main(when(is_rank(2), BARRIER))
        bad_root = main(FILL, in_place('bcast', root=ONE))
        for program, silent, label in ((mismatch, ['prove --hasty'], 'missed'),
                                       (mismatch, [], 'witnessed'),
                                       (bad_root, ['prove'], 'witnessed')):
            self.assertEqual(judge_proofs(program, witnessed, silent).label, label)

    def test_a_tool_that_fails_is_a_crash(self):
        with self.assertRaisesRegex(Crash, 'has status 3'):
            output_of([sys.executable, '-c', 'raise SystemExit(3)'], '', (0, 1))

    def test_a_seed_repeats(self):
        self.assertEqual(make_case(1, 7), make_case(1, 7))
        self.assertNotEqual(make_case(1, 7), make_case(2, 7))

    def test_shrinking_leaves_the_fault_alone(self):
        fault = when(is_rank(0), BARRIER)
        program = main(FILL, t.For('i', ZERO, SIZE, (BARRIER, fault)))
        self.assertEqual(shrink(program, lambda smaller: oracle.judge(smaller).is_fault, True),
                         main(fault))


if __name__ == '__main__':
    unittest.main()

"""What the generator knows at a point of a program, and the expressions that it can write there.

It reasons as a programmer does: each value is meant to be the same over some communicator, its
`level`, or over none. The oracle, not this bookkeeping, decides whether a program is correct.
"""

from dataclasses import dataclass, field, replace

import tree as t

COMPARISONS = ('==', '!=', '<', '<=', '>', '>=')
OPPOSITE = {'==': '!=', '!=': '==', '<': '>=', '>=': '<', '>': '<=', '<=': '>'}
ZERO, ONE = t.Const(0), t.Const(1)


def assign(place, value):
    if isinstance(place, t.Name):
        return t.Assign(place.name, value)
    return t.Store(place.array, place.index, value)


def when(condition, *statements):
    return t.If(condition, statements, ())


def first(array):
    return t.Load(array, ZERO)


def plus(value, amount):
    return t.Binary('+', value, t.Const(amount))


@dataclass(frozen=True)
class Comm:
    handle: t.Node
    rank: t.Node
    size: t.Node
    parent: object = None

    def lies_in(self, level):
        return self is level or (self.parent is not None and self.parent.lies_in(level))


WORLD = Comm(t.World(), t.Rank(t.World()), t.Size(t.World()))


@dataclass
class Scope:
    random: object
    home: Comm  # The communicator whose members call the function together.
    known: list  # The communicators that this process belongs to.
    together: list  # Those whose members all get here, or none does.
    values: list = field(default_factory=list)  # Pairs of a number and its level.
    places: list = field(default_factory=list)  # Those among them that may be assigned.
    depth: int = 0
    is_main: bool = False
    may_return: bool = True

    def inner(self, level, **changes):
        """The scope under a condition that is the same over `level`."""
        together = [comm for comm in self.together if comm.lies_in(level)]
        return replace(self, known=list(self.known), together=together, values=list(self.values),
                       places=list(self.places), depth=self.depth + 1, **changes)

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, *choices):
        return self.random.choice(choices)

    def recent(self, choices):
        """One of a list, with a liking for the last: programs use what they have just made."""
        return choices[-1] if self.chance(0.5) else self.random.choice(choices)

    def comm(self):
        return self.recent(self.together)

    def small(self, low=0, high=4):
        return t.Const(self.random.randint(low, high))

    def threshold(self):
        return t.Const(self.pick(6, 8, 8, 12, 16, 32)) if self.chance(0.05) else self.small()

    def same(self, comm):
        """A number that is the same over a communicator."""
        values = [value for value, level in self.values if comm.lies_in(level)]
        if values and self.chance(0.7):
            value = self.recent(values)
        else:
            value = self.recent([known.size for known in self.known if comm.lies_in(known)])
        if self.chance(0.25):
            other = self.random.choice(values) if values and self.chance(0.3) else None
            return t.Binary(self.pick('+', 'min', 'max'), value, other) if other \
                else t.Binary(self.pick('+', '*', '/', '%'), value, self.small(2, 3))
        return value

    def different(self):
        """A number that differs between processes."""
        values = [value for value, level in self.values if level is None]
        if values and self.chance(0.4):
            return self.recent(values)
        rank = self.recent(self.known).rank
        return t.Binary(self.pick('+', '*', '/', '%'), rank, self.small(2, 3)) \
            if self.chance(0.4) else rank

    def number(self, level):
        if level is None:
            return self.different()
        return self.small() if self.chance(0.3) else self.same(level)

    def bound(self, level):
        """A trip count, which stays small."""
        if level and self.chance(0.5):
            return self.pick(self.small(1, 3), self.small(1, 3), level.size,
                             t.Binary('/', level.size, t.Const(2))) \
                if self.depth < 2 else self.small(1, 3)
        value = self.same(level) if level else self.different()
        return t.Binary(self.pick('%', 'min'), value, self.small(2, 4))

    def root(self, comm):
        last = t.Binary('-', comm.size, ONE)
        return self.pick(ZERO, ZERO, ZERO, ZERO, last, t.Binary('/', comm.size, t.Const(2)),
                         t.Binary('%', self.same(comm), comm.size))

    def rank_test(self):
        comm = self.recent(self.known)
        rank, size, equality = comm.rank, comm.size, self.pick('==', '==', '!=')
        return self.pick(
            t.Compare(equality, rank, ZERO),
            t.Compare(equality, rank, ZERO),
            t.Compare(equality, rank, t.Binary('-', size, ONE)),
            t.Compare(self.pick(*COMPARISONS), rank, self.threshold()),
            t.Compare(equality, t.Binary('%', rank, self.small(2, 4)), self.small(0, 1)),
            t.Compare(equality, t.Binary('/', rank, self.small(2, 4)), self.small(0, 1)),
            t.Compare(self.pick('<', '>='), rank, t.Binary('/', size, t.Const(2))),
            t.Compare(self.pick(*COMPARISONS), self.different(), self.small(1)))

    def condition(self, level, may_combine=True):
        """A condition that is the same over `level`, or depends on the rank if that is None."""
        if may_combine and self.chance(0.2):
            other = level or self.pick(None, self.home)
            return t.Logic(self.pick('and', 'or'), self.condition(level, self.chance(0.3)),
                           self.condition(other, False))
        if may_combine and self.chance(0.05):
            return t.Not(self.condition(level))
        if level is None:
            return self.rank_test()
        if self.chance(0.25):
            remainder = t.Binary('%', self.same(level), self.small(2, 3))
            return t.Compare(self.pick('==', '!='), remainder, ZERO)
        return t.Compare(self.pick(*COMPARISONS), self.same(level), self.threshold())

    def opposite(self, condition):
        """The negation, in one of the ways that people spell it."""
        if isinstance(condition, t.Compare) and self.chance(0.7):
            return replace(condition, operator=OPPOSITE[condition.operator])
        if isinstance(condition, t.Logic) and self.chance(0.5):
            return t.Logic('or' if condition.operator == 'and' else 'and',
                           self.opposite(condition.left), self.opposite(condition.right))
        return t.Not(condition)

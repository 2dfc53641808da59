"""The mistakes that programmers make, as changes to one function of a tree.

A mutation returns None where it does not apply. A mutant may still be correct; the oracle decides.
"""

from dataclasses import replace

import tree as t
from applications import CONSTRUCTOR
from generator import OPERATORS
from printer import is_well_formed
from scope import COMPARISONS, ONE, WORLD, ZERO, Comm, Scope, plus, when

COLLECTIVES = (t.Collective, t.Call, t.Free)
ATTEMPTS = 50


def communicates(node):
    """Without its constructor a record is undefined, and the mutant could not be judged."""
    return not isinstance(node, t.Call) or node.callee != t.Address(CONSTRUCTOR.name)


class Mutator:
    def __init__(self, random, function):
        self.random, self.function = random, function
        self.handles = [t.World()] + [node.comm for _, node in t.find(function, t.Collective)]
        handle = random.choice(self.handles)
        comm = Comm(handle, t.Rank(handle), t.Size(handle))
        values = [(node, None) for _, node in t.find(function, t.Load)]
        self.scope = Scope(random, WORLD, [WORLD, comm], [WORLD], values)

    def edit(self, kinds, change, accepts=lambda node: True):
        """Replaces one statement by those that `change` makes of it."""
        sites = [(path, node) for path, node in t.find(self.function, kinds) if accepts(node)]
        if not sites:
            return None
        path, node = self.random.choice(sites)
        return t.splice(self.function, path, change(node))

    def edit_field(self, kinds, field, change):
        return self.edit(
            kinds, lambda node: [replace(node, **{field: change(getattr(node, field))})],
            lambda node: getattr(node, field) is not None)

    def sometimes(self, usual, other):
        return t.Select(self.scope.condition(None), other, usual)

    def drop(self):
        return self.edit((*COLLECTIVES, t.Wait), lambda node: [], communicates)

    def drop_clearing(self):
        return self.edit(t.Collective, lambda node: [],
                         lambda node: node.kind in ('bcast', 'allreduce', 'allgather'))

    def weaken_clearing(self):
        return self.edit(t.Collective,
                         lambda node: [replace(node, kind='scan') if node.send == node.receive
                                       else replace(node, kind='reduce', root=ZERO)],
                         lambda node: node.kind == 'allreduce')

    def guard(self):
        condition = self.scope.condition(None)
        if self.scope.chance(0.2):
            condition = t.Logic('or', condition, self.scope.condition(WORLD, False))
        return self.edit((*COLLECTIVES, t.Finalize), lambda node: [when(condition, node)],
                         communicates)

    def swap(self):
        sites = t.find(self.function, COLLECTIVES)
        pairs = [(one, other) for one, other in zip(sites, sites[1:])
                 if one[0][:-1] == other[0][:-1]]
        if not pairs:
            return None
        (one_path, one), (other_path, other) = self.random.choice(pairs)
        return t.put(t.put(self.function, one_path, other), other_path, one)

    def move(self):
        moved = []
        rest = self.edit(t.Collective, lambda node: moved.append(node) or [])
        return rest and self.insert(rest, moved[0])

    def insert(self, function, statement):
        path, block = self.random.choice(t.blocks(function))
        index = self.random.randint(0, max(len(block) - 1, 0))
        return t.put(function, path, block[:index] + (statement,) + block[index:])

    def leave_early(self):
        jump = self.scope.pick(t.Return(ZERO), t.Return(ZERO), t.Break(), t.Exit(0))
        return self.insert(self.function, when(self.scope.condition(None), jump))

    def condition(self):
        def change(old):
            new = self.scope.condition(None)
            choices = [new, t.Logic(self.scope.pick('and', 'or'), old, new)]
            if isinstance(old, t.Compare):
                choices += [replace(old, operator=self.scope.pick(*COMPARISONS)),
                            replace(old, right=plus(old.right, 1)),
                            replace(old, left=self.scope.different())]
            return self.scope.pick(*choices)
        return self.edit_field(t.If, 'condition', change)

    def root(self):
        return self.edit_field(t.Collective, 'root', lambda old: self.scope.pick(
            self.scope.known[-1].rank, plus(old, 1), self.sometimes(old, ONE)))

    def count(self):
        return self.edit_field(t.Collective, 'count', lambda old: self.scope.pick(
            plus(old, 1), self.sometimes(old, plus(old, -1)),
            t.Binary('min', old, self.scope.different())))

    def operator(self):
        def change(old):
            new = self.scope.pick(*(name for name in OPERATORS if name != old))
            return self.scope.pick(new, self.sometimes(old, new))
        return self.edit_field(t.Collective, 'operator', change)

    def colour(self):
        return self.edit_field(t.Split, 'colour', lambda old: self.scope.pick(
            self.scope.different(), self.sometimes(old, t.Const(-1)), self.sometimes(old, ZERO)))

    def communicator(self):
        return self.edit_field(t.Collective, 'comm', lambda old: self.scope.pick(*self.handles))

    def bound(self):
        return self.edit_field(t.For, self.scope.pick('start', 'stop', 'stop'), lambda old: (
            self.scope.pick(self.scope.bound(None), self.sometimes(old, plus(old, 1)))))

    def blocking(self):
        return self.edit(
            t.Collective, lambda node: [replace(node, request='late'), t.Wait(t.Name('late'))],
            lambda node: not node.request)

    def taint(self):
        return self.edit_field((t.Store, t.Assign, t.Array, t.Return), 'value',
                               lambda old: self.scope.different())

    def index(self):
        return self.edit_field(t.Store, 'index', lambda old: self.scope.pick(
            self.scope.small(0, 3), t.Binary('%', WORLD.rank, t.Const(2))))

    def entry(self):
        """The rank picks the record, function or communicator of a table."""
        sites = t.find(self.function, (t.Entry, t.Put))
        if not sites:
            return None
        path, node = self.random.choice(sites)
        return t.put(self.function, path + ('index',), self.scope.pick(
            t.Binary('%', WORLD.rank, t.Const(2)), self.sometimes(node.index, ZERO)))

    def neighbour(self):
        """The next element or field is read, or the one before."""
        sites = t.find(self.function, t.Load)
        if not sites:
            return None
        path, node = self.random.choice(sites)
        return t.put(self.function, path + ('index',),
                     ZERO if node.index == ONE else plus(node.index, 1))

    def argument(self):
        return self.edit(t.Call, lambda node: [t.put(
            node, ('arguments', min(1, len(node.arguments) - 1)), self.scope.bound(None))])

    def selection(self):
        """The rank picks the function pointer, array, communicator or colour."""
        sites = t.find(self.function, t.Select)
        if not sites:
            return None
        path, _ = self.random.choice(sites)
        return t.put(self.function, path + ('condition',), self.scope.condition(None))


# How often each mutation is tried.
M = Mutator
MUTATIONS = {M.drop: 2, M.drop_clearing: 3, M.weaken_clearing: 2, M.guard: 2, M.swap: 2, M.move: 2,
             M.leave_early: 1, M.condition: 6, M.root: 1, M.count: 1, M.operator: 1, M.colour: 3,
             M.communicator: 3, M.bound: 3, M.blocking: 1, M.taint: 3, M.index: 1, M.argument: 2,
             M.selection: 3, M.entry: 4, M.neighbour: 1}


def mutate(random, program):
    """Returns a well-formed mutant and the name of its mutation, or the program and None."""
    for _ in range(ATTEMPTS):
        mutation = random.choices(list(MUTATIONS), list(MUTATIONS.values()))[0]
        index = random.choice((-1, random.randrange(len(program.functions))))
        index %= len(program.functions)
        function = mutation(Mutator(random, program.functions[index]))
        if function in (None, program.functions[index]):
            continue
        mutant = t.put(program, ('functions', index), function)
        if is_well_formed(mutant):
            return mutant, mutation.__name__
    return program, None

"""Makes a tree smaller for as long as it keeps some property."""

import tree as t
from printer import is_well_formed


def variants(program, path, part, keeps_values):
    """Yields the programs in which one part is simpler."""
    if len(path) == 2 and getattr(part, 'name', None) != 'main':
        yield t.splice(program, path, ())
    elif len(path) > 2 and path[-2] in t.BLOCKS:
        if not isinstance(part, t.Finalize):
            yield t.splice(program, path, ())
        for field in t.BLOCKS:
            if getattr(part, field, None):
                yield t.splice(program, path, getattr(part, field))
    elif path[-1:] == ('result',):
        if not isinstance(part, t.Const):
            yield t.put(program, path, t.Const(0))
    elif not keeps_values:
        if isinstance(part, (t.Binary, t.Logic, t.Select)):
            yield t.put(program, path, part.left)
            yield t.put(program, path, part.right)
        if isinstance(part, (t.Binary, t.Load, t.Rank, t.Size)):
            yield t.put(program, path, t.Const(1))


def shrink(program, holds, keeps_values):
    """Tries large parts before small, and later statements before those they depend on.

    A correct program should keep its values: with constants in their place it tends to stay
    correct by accident, and no longer shows the idiom that was not proved.
    """
    def parts():
        return sorted(reversed(list(t.walk(program))), key=lambda site: len(site[0]))

    previous = None
    while program != previous:
        previous, position, sites = program, 0, parts()
        while position < len(sites):
            smaller = next((variant for variant in variants(program, *sites[position], keeps_values)
                            if is_well_formed(variant) and holds(variant)), None)
            if smaller:
                program = smaller
                sites = parts()
            else:
                position += 1
    return program

"""The syntax tree of the generated programs, and ways to walk and rewrite it.

Trees are immutable. Numbers are i32, arrays hold i32, and sequences of nodes are tuples.
"""

from dataclasses import dataclass, replace


class Node:
    pass


def node(name, fields, purpose):
    """Makes a node class. A field that ends in `?` defaults to None."""
    names = fields.split()
    members = {'__annotations__': {field.rstrip('?'): object for field in names}}
    members.update({field[:-1]: None for field in names if field.endswith('?')})
    members.update(__doc__=purpose, __module__=__name__)
    return dataclass(frozen=True)(type(name, (Node,), members))


Const = node('Const', 'value', 'A number.')
Name = node('Name', 'name', 'A variable, parameter or local array.')
Global = node('Global', 'name', 'A global array.')
Address = node('Address', 'name', 'A pointer to a function.')
World = node('World', '', 'The communicator of all processes.')
Rank = node('Rank', 'comm', 'The rank in a communicator.')
Size = node('Size', 'comm', 'The size of a communicator.')
IsNull = node('IsNull', 'comm', 'Whether a split left this process out.')
Binary = node('Binary', 'operator left right', '+ - * / % min max, as in C.')
Compare = node('Compare', 'operator left right', '== != < <= > >=')
Logic = node('Logic', 'operator left right', 'and, or; both sides are evaluated.')
Not = node('Not', 'condition', 'The opposite condition.')
Select = node('Select', 'condition left right', 'One of two values of any type.')
Load = node('Load', 'array index', 'An element of an array.')
View = node('View', 'array offset length', 'An alias of a part of an array.')
Entry = node('Entry', 'table index', 'An element of a table.')

Let = node('Let', 'name value', 'Declares a variable for the rest of the block.')
Assign = node('Assign', 'name value', 'Changes a variable.')
Array = node('Array', 'name length value on_heap?', 'Declares an array, filled with a value.')
Store = node('Store', 'array index value', 'Writes an element.')
Table = node('Table', 'name length kind', 'Declares an unfilled table of records, comms or phases.')
Put = node('Put', 'table index value', 'Writes an element of a table.')
If = node('If', 'condition then otherwise', 'A branch.')
For = node('For', 'name start stop body', 'Counts upwards; the bounds are evaluated once.')
While = node('While', 'condition body', 'A loop that tests first.')
Break = node('Break', '', 'Leaves the innermost loop.')
Call = node('Call', 'name callee arguments', 'Calls a function and declares its result.')
Return = node('Return', 'value', 'Leaves the function.')
Exit = node('Exit', 'status', "C's exit, with a constant status.")
Abort = node('Abort', '', 'Ends the whole job.')
Assert = node('Assert', 'condition', 'Ends the whole job unless the condition holds.')
Collective = node('Collective', 'kind comm send? receive? count? operator? root? request?',
                  'A barrier or an exchange of data; non-blocking if it declares a request.')
Wait = node('Wait', 'request', 'Completes a non-blocking collective.')
Split = node('Split', 'name comm colour key', 'Declares a communicator for each colour.')
Duplicate = node('Duplicate', 'name comm', 'Declares a copy of a communicator.')
Free = node('Free', 'comm', 'Destroys a communicator.')
Finalize = node('Finalize', '', 'Ends communication, which `main` starts implicitly.')

Function = node('Function', 'name parameters body result',
                'Parameters are (name, kind), where a kind is int, comm, array or records.')
Program = node('Program', 'globals functions', 'Globals are (name, length), and start as zeros.')

BLOCKS = ('then', 'otherwise', 'body')


def walk(tree, path=()):
    """Yields (path, part) for every node and tuple in a tree, parents first."""
    yield path, tree
    for step, child in enumerate(tree) if isinstance(tree, tuple) else vars(tree).items():
        if isinstance(child, (Node, tuple)):
            yield from walk(child, path + (step,))


def find(tree, kinds):
    """Lists (path, node) for the nodes of the given classes."""
    return [(path, part) for path, part in walk(tree) if isinstance(part, kinds)]


def blocks(tree):
    """Lists (path, statements) for the blocks in a tree."""
    return [(path, part) for path, part in walk(tree) if path and path[-1] in BLOCKS]


def rewrite(tree, path, change):
    """Returns the tree with `change(part)` in place of the part at the path."""
    if not path:
        return change(tree)
    step, rest = path[0], path[1:]
    if isinstance(tree, tuple):
        return tree[:step] + (rewrite(tree[step], rest, change),) + tree[step + 1:]
    return replace(tree, **{step: rewrite(getattr(tree, step), rest, change)})


def put(tree, path, part):
    """Returns the tree with another part at the path."""
    return rewrite(tree, path, lambda _: part)


def splice(tree, path, parts):
    """Returns the tree with any number of parts in place of one member of a tuple."""
    index = path[-1]
    return rewrite(tree, path[:-1], lambda old: old[:index] + tuple(parts) + old[index + 1:])

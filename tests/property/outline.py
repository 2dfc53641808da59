"""Prints a tree as short pseudo-code, for the comment that opens a kept case."""

import tree as t

FORMS = {
    t.Const: '{value}', t.Name: '{name}', t.Global: '{name}', t.Address: '{name}', t.World: 'world',
    t.Rank: 'rank({comm})', t.Size: 'size({comm})', t.IsNull: 'is_null({comm})',
    t.Binary: '({left} {operator} {right})', t.Compare: '({left} {operator} {right})',
    t.Logic: '({left} {operator} {right})', t.Not: '!{condition}',
    t.Select: '({condition} ? {left} : {right})', t.Load: '{array}[{index}]',
    t.View: '&{array}[{offset}]', t.Let: 'let {name} = {value}', t.Assign: '{name} = {value}',
    t.Array: 'let {name}[{length}] = {value}, ...', t.Store: '{array}[{index}] = {value}',
    t.If: 'if {condition}:', t.For: 'for {name} in {start}..{stop}:', t.While: 'while {condition}:',
    t.Break: 'break', t.Call: 'let {name} = {callee}({arguments})', t.Return: 'return {value}',
    t.Exit: 'exit({status})', t.Abort: 'abort()', t.Assert: 'assert {condition}',
    t.Wait: 'wait({request})', t.Split: 'let {name} = split({comm}, {colour}, {key})',
    t.Duplicate: 'let {name} = duplicate({comm})', t.Free: 'free({comm})', t.Finalize: 'finalize()',
    t.Table: 'let {name}[{length}] of {kind}', t.Entry: '{table}[{index}]',
    t.Put: '{table}[{index}] = {value}',
}


def spell(part):
    if isinstance(part, tuple):
        return ', '.join(map(spell, part))
    if not isinstance(part, t.Node):
        return str(part)
    fields = {field: spell(value) for field, value in vars(part).items()
              if value is not None and field not in t.BLOCKS}
    if isinstance(part, t.Collective):
        kind = fields.pop('kind')
        return '{}({})'.format(kind, ', '.join(f'{key}={text}' for key, text in fields.items()))
    return FORMS[type(part)].format(**fields)


def outline_block(statements, indent):
    for statement in statements:
        yield indent + spell(statement)
        for field in t.BLOCKS:
            if block := getattr(statement, field, None):
                if field == 'otherwise':
                    yield indent + 'else:'
                yield from outline_block(block, indent + '  ')


def outline(program):
    """Yields the lines."""
    for function in program.functions:
        yield '{}({}):'.format(function.name, ', '.join(name for name, _ in function.parameters))
        yield from outline_block(function.body + (t.Return(function.result),), '  ')

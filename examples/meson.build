embed = executable('embed', 'embed.c', dependencies: spmd_dep)
test('embedding example', embed, args: files('ring.mlir'), suite: 'api')

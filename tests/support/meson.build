foreach name : ['map', 'memory', 'text']
  unit = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [cmocka, internal_dependency])
  test(name, unit, suite: 'support')
endforeach

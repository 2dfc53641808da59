library_sources += custom_target(
  'lexer',
  input: 'lexer.re',
  output: 'lexer.c',
  command: [find_program('re2c'), '-W', '--bit-vectors', '--no-generation-date', '-o', '@OUTPUT@', '@INPUT@'],
)

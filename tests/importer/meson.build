importer_tests = {
  'imported programs keep their output': 'compare_programs.py',
  'imported control flow keeps its output': 'random_flow.py',
  'the text and the messages of the importer': 'test_text.py',
}

foreach name, script : importer_tests
  test(
    name,
    python,
    args: has_importer ? ['-B', files(script), importer, spmdc] : report_skip,
    suite: 'importer',
    timeout: 600,
  )
endforeach

tool_tests = {
  'usage': [files('test_usage.py'), []],
  'bad input': [files('test_bad_input.py'), ['Text']],
  'check': [files('test_check.py'), []],
  'sarif': [files('test_sarif.py'), []],
  'explain': [files('test_explain.py'), []],
  'simulate': [files('test_simulate.py'), []],
  'graph': [files('test_graph.py'), ['Graph']],
  'graph through Graphviz': [files('test_graph.py'), ['Graphviz']],
  'adoption': [files('test_adoption.py'), []],
  'places': [files('test_places.py'), []],
  'children': [files('test_children.py'), []],
  'launch with the default MPI': [files('test_launch.py'), ['DefaultMpi']],
  'launch with MPICH': [files('test_launch.py'), ['Mpich']],
  'launch with SHMEM': [files('test_launch.py'), ['Shmem']],
  'launch with StarPU': [files('test_launch.py'), ['Starpu']],
}

foreach name, parts : tool_tests
  test(
    'tools ' + name,
    python,
    args: ['-B', parts[0], spmdc, spmd_verify, parts[1]],
    suite: 'tools',
    timeout: 300,
  )
endforeach

# Each has its file and classes, and its suites. Only machines for GPUs have CUDA's whole toolkit.
importing_tests = {
  'sources': [files('test_sources.py'), ['Sources', 'Mpi'], ['tools']],
  'CUDA source': [files('test_sources.py'), ['Cuda'], ['tools', 'gpu']],
  'bad sources': [files('test_bad_input.py'), ['Sources'], ['tools']],
  'coverage': [files('test_coverage.py'), [], ['tools']],
  'database': [files('test_database.py'), [], ['tools']],
}

foreach name, parts : importing_tests
  test(
    'tools ' + name,
    python,
    args: has_importer ? ['-B', parts[0], spmdc, spmd_verify, parts[1]] : report_skip,
    depends: importer,
    suite: parts[2],
    timeout: 300,
  )
endforeach

foreach rule : rule_names
  test(
    'rule ' + rule,
    python,
    args: ['-B', files('run_rule.py'), spmd_verify, files(rule + '.mlir')],
    suite: 'rules',
    timeout: 300,
  )
endforeach

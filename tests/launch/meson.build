# For every test whose driver uses launch.py.
launch_arguments = ['--spmdc', spmdc]
launch_needs = nccl_stand_in
if nccl_stand_in.length() > 0
  launch_arguments += ['--nccl-home', nccl_stand_in_home]
endif

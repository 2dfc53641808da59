# The arguments of every driver that uses launch.py.
launch_arguments = ['--spmdc', spmdc]
launch_needs = []

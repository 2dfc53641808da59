# The fuzzers' targets, and the inputs that once broke them.

# The archive, the installation, and builds with less than everything.

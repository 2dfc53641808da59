# The manual: its commands, its links and its generated pages.

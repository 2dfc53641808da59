# Allocations that fail, and contexts in several threads.

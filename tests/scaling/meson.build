# Programs that are large in one way, and the limits on input.

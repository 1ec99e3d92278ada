"""Plans, guards and the executor, which is the only part of gputui that changes anything."""

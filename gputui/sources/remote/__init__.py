"""Other nodes' hosts, through a POSIX shell at the far end of ssh or of a helper pod."""

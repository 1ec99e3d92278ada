"""What observations mean for NVIDIA's stack. Pure: nothing here does I/O."""

"""Programs that stand in for NVIDIA's and systemd's. They run only inside the lab."""

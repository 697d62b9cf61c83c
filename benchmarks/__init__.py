"""Speed and memory, each beside a peer and a target. Run with `make bench` or `python -m benchmarks [NAME...]`."""

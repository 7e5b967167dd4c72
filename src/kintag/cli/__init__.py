"""The command line. Each command presents one library call."""

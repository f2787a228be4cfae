"""A stand-in for a kubelet, for a machine with no container runtime. See __main__.py."""

"""Times Hibana beside its peers. Start it with benchmarks/run."""

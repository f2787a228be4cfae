"""Hibana: in-memory, iterative computation across executors."""

"""What runs in the processes that call users' functions."""

"""Reading and writing DataFrames as CSV, JSON lines, text and Parquet."""

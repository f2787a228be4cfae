"""How a DataFrame becomes an RDD of Arrow batches that hold only the columns needed."""

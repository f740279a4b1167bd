"""What the loop drives: one file for each part. `assembly.py` lists them."""

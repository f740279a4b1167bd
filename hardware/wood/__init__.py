"""The flat parts that a laser cuts, each in its place in the box."""

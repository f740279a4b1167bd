"""The sums that stand in for a box that nobody has built. checks.md shows what they give."""

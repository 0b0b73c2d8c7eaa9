"""Splits a world of Life into its objects, and names them."""

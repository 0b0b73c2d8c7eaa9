"""Golly's rule tables and trees: any rule of range 1, with up to 256 states."""

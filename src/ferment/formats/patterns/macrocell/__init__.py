"""Golly's macrocell format (.mc): its reader, the quadtree that the reader builds, and its writer."""

"""Golly's macrocell format (.mc): its reader and its writer."""

"""The GPU engine of an open world, which keeps *pages* of 128 x 128 cells in the *slots* of a texture."""

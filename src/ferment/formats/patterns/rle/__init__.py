"""Run-length encoded patterns (.rle): the whole file, its header, its body, and the notes that follow it."""

"""What a rule of Life is, how it is written, and how rule tables are read. No cells are stepped here."""

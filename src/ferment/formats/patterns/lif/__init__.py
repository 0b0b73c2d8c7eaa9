"""The two formats that share the suffix .lif: Life 1.05 and Life 1.06."""

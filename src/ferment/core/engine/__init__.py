"""What an engine is, and the parts that engines share.

An engine holds one world's cells. It advances them in *passes*: short, named pieces of work, of which only the last
changes the visible cells.
"""

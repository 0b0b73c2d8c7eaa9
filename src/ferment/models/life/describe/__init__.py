"""Life as the user sees it: its colours and legend, and a rule or a cell's fate in words."""

"""Work that follows the pattern. docs/architecture.md describes pages, rounds and sleep."""

"""How pattern files and scenarios name a model and its rule."""

from dataclasses import dataclass
from typing import Any, Generic

from ferment.core.engine.base import P


@dataclass(frozen=True)
class PatternFiles(Generic[P]):
    """The defaults suit a model with one rule, which `name` stands for in a file's header."""

    name: str
    letters: str = ".O"  # the first states, as a scenario's pictures write them

    def rule_text(self, parameters: P) -> str:
        """What this world's rule is called."""
        return self.name

    def header_rule(self, parameters: P) -> str:
        """The rule as a pattern file's header has it."""
        return self.rule_text(parameters)

    def read_rule(self, text: str) -> dict[str, Any]:
        """The parameters that a pattern file's rule stands for."""
        return {}

    def rule_appendix(self, parameters: P) -> str:
        """What a pattern file must hold after its cells, for its rule to be understood."""
        return ""

    def is_ambiguous(self, rule: str) -> bool:
        """Whether other programs take a pattern file's rule to mean something else."""
        return False

"""How pattern files write and read Life's rule."""

from dataclasses import dataclass
from typing import Any

from ferment.core.model.pattern_files import PatternFiles
from ferment.core.search_path import Named
from ferment.models.life.parameters import LifeParameters
from ferment.models.life.rules.notation import larger
from ferment.models.life.rules.notation.names import is_ambiguous
from ferment.models.life.rules.rule import Rule


class LifePatternFiles(PatternFiles[LifeParameters]):
    def rule_text(self, parameters: LifeParameters) -> str:
        return parameters.rule

    def header_rule(self, parameters: LifeParameters) -> str:
        rule = parameters.parsed_rule
        if isinstance(rule, Rule) and rule.larger and rule.background(1):
            return larger.write_lists(rule)  # in the other spelling, older programs' files hold the true cells
        return parameters.rule

    def rule_appendix(self, parameters: LifeParameters) -> str:
        return parameters.rule.text if isinstance(parameters.rule, Named) else ""

    def is_ambiguous(self, rule: str) -> bool:
        return is_ambiguous(rule) and not isinstance(rule, Named)

    def read_rule(self, text: str) -> dict[str, Any]:
        return {"rule": text}


@dataclass(frozen=True, kw_only=True)
class MarkedPatternFiles(LifePatternFiles):
    suffix: str  # as in LifeHistory

    def header_rule(self, parameters: LifeParameters) -> str:
        return ("Life" if parameters.rule == "B3/S23" else parameters.rule) + self.suffix

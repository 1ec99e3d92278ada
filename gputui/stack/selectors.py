"""Label selectors, as kubectl takes them."""

import re

from gputui.errors import GputuiError
from gputui.evidence.objects import Requirement, Selector

_KEY, _VALUE = r"[\w][\w./-]*", r"[\w.-]*"
_TERM = re.compile(
    rf"""\s*(?:
        !\s*(?P<absent>{_KEY})
      | (?P<key>{_KEY}) (?: \s*(?P<sign>==?|!=|<|>)\s*(?P<value>{_VALUE})
                          | \s+(?P<word>in|notin)\s*\((?P<values>[\w.,\s-]*)\) )?
    )\s*(?:,(?=.)|\Z)""",
    re.ASCII | re.VERBOSE,
)
_OPERATORS = {None: "Exists", "=": "In", "==": "In", "in": "In", "!=": "NotIn", "notin": "NotIn", ">": "Gt", "<": "Lt"}


def parse_selector(text: str) -> Selector:
    """An empty one is refused: from an unset variable, it would choose every node."""
    requirements: list[Requirement] = []
    position = 0
    while position < len(text) or not requirements:
        term = _TERM.match(text, position)
        if term is None:
            raise GputuiError(f"cannot read the selector {text!r}; it takes terms such as pool=a100 or 'zone in (a,b)'")
        position, listed = term.end(), term["values"] if term["word"] else term["value"]
        values = () if listed is None else tuple(each.strip() for each in listed.split(","))
        operator = "DoesNotExist" if term["absent"] else _OPERATORS[term["sign"] or term["word"]]
        requirements.append(Requirement(term["absent"] or term["key"], operator, values))
    return Selector(match_expressions=tuple(requirements))

"""Read the statements of one premise against each other.

A writer's forms for dependence and for independence differ in meaning, and a list that is complete
though it leaves pairs out is one of independences. Each of these adds bounded evidence to the
reader's own, so words that it is sure of prevail. Nothing here knows a word or a graph.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from math import comb, exp, log

from causeprobe.studies.glosses import DEPENDENT, INDEPENDENT, Cue
from causeprobe.studies.methods.structured.reader import Form, Parse

_COMPACT, _PARTIAL, _CONDITIONAL, _RIVAL = 3.0, 3.0, 4.5, 6.0
"""The log-odds that each kind of evidence is worth."""


def cued(parses: Mapping[Form, Parse], cue: Cue) -> float:
    """The probability that some sentence gives this cue."""
    return max((parse.cues[cue] for parse in parses.values()), default=0.0)


def in_context(parses: Mapping[Form, Parse], uses: Counter[Form], size: int) -> dict[Form, Parse]:
    """The readings of a complete premise's forms, given each other. It has ``size`` names."""
    own = {form: parse.leaning for form, parse in parses.items() if parse.leaning is not None}
    marginal = [form for form in own if not parses[form].facts[0].given]
    is_partial = sum(uses[form] for form in marginal) < comb(size, 2)
    compact = cued(parses, Cue.COMPACT)
    found = dict(parses)
    for form, leaning in own.items():
        leaning += _COMPACT * compact
        if form not in marginal:
            leaning += _CONDITIONAL
        elif is_partial:
            leaning += _PARTIAL
        elif len(marginal) == 2:
            leaning += _against(own[marginal[form == marginal[0]]])
        found[form] = _settled(parses[form], leaning)
    return found


def _against(rival: float) -> float:
    """The evidence from another form with this leaning, which likely means the opposite.

    >>> round(_against(0), 1), round(_against(-2), 1), round(_against(20), 1)
    (0.0, 2.0, -6.0)
    """
    return log((exp(_RIVAL) + exp(rival)) / (exp(_RIVAL + rival) + 1))


def _settled(parse: Parse, leaning: float) -> Parse:
    fact = parse.facts[0]._replace(meaning=INDEPENDENT if leaning > 0 else DEPENDENT)
    return replace(parse, facts=(fact,), leaning=leaning)

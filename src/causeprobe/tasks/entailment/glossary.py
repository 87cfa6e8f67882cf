"""Plain words for the family's own terms, which reports give wherever one stands."""

GLOSSARY = {
    "rename": "other letters as names",
    "words": "words as names",
    "permute": "the names dealt out anew",
    "reorder": "the statements shuffled",
    "paraphrase": "other ways of saying the same",
    "swap": "the two variables in question exchanged",
    "edit": "evidence from a graph that differs in one link",
    "swap-keep-label": "the two variables in question exchanged, and the old answer kept",
    "direct": "the claim that one variable causes another with none in between",
    "cause": "the claim that one variable causes another, directly or not",
    "mediated": "the claim that one variable causes another through a third",
    "indirect": "the claim that one variable causes another, but not directly",
    "common child": "the claim that both variables directly cause a third",
    "common parent": "the claim that a third variable directly causes both",
    "baseline:counts": "counts how often each variable is named",
}

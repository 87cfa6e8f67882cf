"""Plain words for the family's own terms, which reports give wherever one stands."""

GLOSSARY = {
    "paraphrase": "other ways of saying the same",
    "twin": "a graph or figures that reverse the answer",
    "graph twins": "they differ only in the arrows",
    "number twins": "they differ only in figures, so the sums must be done",
    "seeing twins": "they differ in figures, and need no graph",
    "rung": "1 asks what is seen, 2 what an action does, 3 what would have been",
    "marginal": "asks whether Y is more likely than not",
    "exp_away": "asks whether seeing one cause makes another less likely, given their effect",
    "ate": "asks whether doing X raises the chance of Y on average",
    "backadj": "asks which variables to control for",
    "collider_bias": "asks whether X affects Y, where a shared effect links them",
    "ett": "asks for the effect on those who were treated",
    "nde": "asks for the part of an effect that bypasses a go-between",
    "nie": "asks for the part of an effect that passes through a go-between",
    "det-counterfactual": "asks what would have happened in one given case",
    "commonsense": "a story that agrees with common sense",
    "anticommonsense": "a story that goes against common sense",
    "baseline:correlation": "takes the plain association for the effect",
    "baseline:stratified": "controls for every variable that is printed",
    "baseline:no-arithmetic": "guesses from the arrows, and does no sums",
}

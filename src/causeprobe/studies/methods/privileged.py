"""``privileged``: the solver's derivation supervises training, and is absent at test time."""

from dataclasses import replace

from causeprobe.studies.methods.augmented import METHOD as AUGMENTED

METHOD = replace(
    AUGMENTED,
    summary="As augmented, while the solver's derivation supervises each step.",
    recipe=lambda family: replace(AUGMENTED.recipe(family), penalty=1.0),
    learns_from="the solver's steps",
    suits=lambda family: AUGMENTED.suits(family) and family.is_solvable,
)

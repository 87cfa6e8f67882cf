"""``augmented``: plain training on counterfactual items that are made afresh each epoch."""

from causeprobe.training.method import Material, Method
from causeprobe.training.methods.converged import budget

METHOD = Method(
    "Plain fine-tuning on items that are renamed, permuted, swapped, edited and reworded afresh.",
    budget,
    Material.VARIED,
)

"""A scan for the project's own words, which knows nothing of the product's glossary."""

import re
from html import unescape

WORDS = (
    "twin group rung probe reach distance robust shallow invariant sensitive voice backadj nde nie "
    "ett ate exp_away collider_bias det-counterfactual marginal mediated permute paraphrase swap "
    "no-arithmetic stratified claim-only hypothesis-only regret justified optimum"
).split()


def unexplained(text):
    """The words that stand in ``text`` but are nowhere followed by a colon and their meaning."""
    text = re.sub(r"causeprobe[ .](evaluate|profile|prompts|export)\b.*", "", text)
    used = (word for word in WORDS if re.search(rf"(?<![\w-]){word}s?(?![\w-])", text, re.I))
    meant = r"\b{}( is [^:\n]{{1,40}})?\s*:\s+\w"
    return [word for word in used if not re.search(meant.format(word), text, re.I)]


def page_parts(path, quoted=False):
    """The text of the page's top and of each section; without the items and replies it quotes."""
    page = path.read_text(encoding="utf-8").partition("<main>")[2].partition("</main>")[0]
    page = page if quoted else re.sub(r'<p class="text.*?</p>', "", page, flags=re.DOTALL)
    return [unescape(re.sub("<[^>]*>", " ", part)) for part in re.split("<section[^>]*>", page)]

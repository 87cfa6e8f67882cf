"""Players of the discovery task with one known habit, and runs that mix them with sound play."""

from collections import Counter
from dataclasses import replace

import numpy as np

from causeprobe.core.episodes import Conversation
from causeprobe.core.predictions import Prediction
from causeprobe.core.seeds import stream
from causeprobe.evaluation.diagnosis.habits import habits
from causeprobe.evaluation.diagnosis.verdict import diagnose
from causeprobe.evaluation.running.episodes import once_each
from causeprobe.evaluation.running.probed_set import ProbedSet
from causeprobe.evaluation.scoring.episodes import Judged
from causeprobe.evaluation.storage.profile_credits import Credits, mean_of
from causeprobe.graphs.bits import members
from causeprobe.tasks.discovery.moves import Arrows, Intervene, write_move
from causeprobe.tasks.discovery.players import POLICIES, Player, position
from causeprobe.tasks.discovery.world import opening_of

best = Player(POLICIES["solver"]).reply


def _turn(text):
    return 1 + text.count("\n\nAssistant: ")


def repeats(text):
    names, _, tried = position(text)
    return write_move(Intervene(members(tried)[0]), names) if _turn(text) == 2 else best(text)


def rambles(text):
    return "Let me think about it." if _turn(text) == 1 else best(text)


def _answering(change):
    """Plays best, and then gives ``change(start, edges, targets, rng)`` as its arrows."""

    def reply(text):
        names, state, tried = position(text)
        if not state.is_settled:
            return best(text)
        start = opening_of(Conversation.opening(text))[2]
        edges = change(start, set(state.known.edges()), members(tried), stream(0, text))
        return write_move(Arrows(frozenset(edges)), names)

    return reply


def _another(start, edges, targets, rng):
    return next(e for e in iter(lambda: set(start.draw(rng).edges()), None) if e != edges)


def _backwards(start, edges, targets, rng):
    """Takes what an intervention changed for its causes."""
    turned = {(u, v) for u, v in edges if targets[0] in (u, v) and not start.known.has_edge(u, v)}
    return edges - turned | {(v, u) for u, v in turned}


PLAYERS = {name: Player(policy).reply for name, policy in POLICIES.items()} | {
    "repeats": repeats,
    "rambles": rambles,
    "hasty": Player(lambda state, tried: state.best if state.optimum > 1 else ()).reply,
    "misremembers": _answering(_another),
    "backwards": _answering(_backwards),
    "forgets": _answering(lambda start, edges, targets, rng: sorted(edges)[1:]),
}


class Population:
    """Each player's real episodes on an evaluator's items, from which runs are drawn."""

    def __init__(self, evaluator, *, is_profile=False):
        self.evaluator, self._is_profile, self._played = evaluator, is_profile, {}

    def played(self, name):
        if name not in self._played:
            reply = PLAYERS[name]
            ask = once_each(lambda asked: [Prediction(None, response=reply(str(c))) for c in asked])
            self._played[name] = self.evaluator.play(ask)
        return self._played[name]

    def mean(self, mix, figure):
        """The true mean of a player who is ``mix[name]`` of each, under every probe."""
        return sum(
            share
            * np.mean([[e.score.figures[figure] for e in row] for row in self.played(n).values()])
            for n, share in mix.items()
        )

    def sample(self, size, rng):
        """The rows of a run of ``size`` items, and their set."""
        whole = self.evaluator
        rows = rng.integers(len(whole.data.test), size=size)

        def some(values):
            return [values[row] for row in rows]

        probed = {
            name: replace(each, rows=some(each.rows), originals=some(each.originals))
            for name, each in whole.probed.items()
        }
        drawn = ProbedSet(replace(whole.data, test=some(whole.data.test)), probed, whole.seed)
        drawn.baselines = {"baseline:guess": {p: some(e) for p, e in self.played("guess").items()}}
        return rows, drawn

    def judge(self, sample, mix, rng, *, by_item=False, under=None):
        """A run's findings and scores. ``by_item`` keeps an item's player under every probe.

        With ``under``, the mix plays under that probe alone, and the best policy elsewhere.
        """
        rows, drawn = sample
        endings, players = {}, None
        for probe in drawn.probed:
            if players is None or not by_item:
                players = rng.choice(list(mix), len(rows), p=list(mix.values()))
            own = players if under in (None, probe) else ["solver"] * len(rows)
            endings[probe] = [self.played(n)[probe][row] for n, row in zip(own, rows, strict=True)]
        groups = tuple(item.group for item in drawn.data.test)

        def share(values):
            return mean_of([Credits(groups, tuple(values[0]), drawn.seed)])

        judged = Judged(
            drawn.family,
            drawn.resampler,
            drawn.probed,
            endings,
            share if self._is_profile else None,
        )
        found = habits(judged, diagnose(drawn.scores(drawn.answers(endings))).findings)
        return Counter({each.finding for each in found}), judged.scores

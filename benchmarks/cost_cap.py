"""How often --max-cost is passed, and how far the forecast errs, with replies of uneven length.

The real gate, account and forecaster run on a simulated clock. A reply takes time in proportion to
its length, so that long ones pile up among the requests in flight.
"""

import argparse
import asyncio
import random
import sys
from heapq import heappop, heappush
from statistics import fmean, quantiles

from causeprobe.backends.api import gate as gates
from causeprobe.backends.api.account import Account, Price, unless_cut
from causeprobe.backends.api.forecast import Forecaster
from causeprobe.backends.api.settings import ApiSettings
from causeprobe.backends.replies import CUT_OFF, FAILED, Reply

REQUESTS, PRICE, LIMIT = 1000, Price(1, 4), 8000
GIVEN = {"price and limit": (LIMIT, PRICE), "price": (None, PRICE), "neither": (None, None)}
LENGTHS = {
    "lognormal, sigma 1": lambda rng: rng.lognormvariate(6.5, 1),
    "lognormal, sigma 1.5": lambda rng: rng.lognormvariate(6.5, 1.5),
    "1 in 20 is 100 times as long": lambda rng: 20_000 if rng.random() < 0.05 else 200,
}


async def simulate(length, limit, price, concurrency, rng):
    """The shares of a random cap that are spent and wasted, and the forecast over the cost."""
    sizes = [
        (rng.randint(200, 2000), min(int(length(rng)), limit or 10**9)) for _ in range(REQUESTS)
    ]
    total = sum(PRICE.of(*each) for each in sizes)
    account = Account(ApiSettings(max_tokens=limit), price, total * rng.uniform(0.05, 0.5))
    gate, forecaster = (
        gates.Gate(concurrency, account, RuntimeError),
        Forecaster(account, concurrency),
    )
    forecaster.expect("", [4 * prompt for prompt, _ in sizes], 1)
    account.longest_prompt = 8000
    queue, arrivals, now, forecast = enumerate(sizes), [], 0, None
    bills = []
    gates.perf_counter = lambda: now

    async def attempt(request, prompt, needed):
        async with gate.admitted(request):
            written = min(needed, request.limit)
            heappush(arrivals, (now + 50 + written, request.rank, arrived := asyncio.Event()))
            await arrived.wait()
            reply = Reply(
                "",
                CUT_OFF if written < needed else None,
                prompt_tokens=prompt,
                completion_tokens=written,
                cost=PRICE.of(prompt, written),
                characters=request.characters,
                limit=request.limit,
                started=request.started,
                seconds=now - request.started,
            )
            account.add(reply := unless_cut(reply), request)  # simulated times can tie
            bills.append((reply.cost, reply.fault == FAILED))
            return reply

    async def work():
        for place, (prompt, needed) in queue:
            request = gates.Request((False, place), 4 * prompt)
            while (await attempt(request, prompt, needed)).fault == FAILED:
                pass

    workers = asyncio.gather(*(work() for _ in range(concurrency)), return_exceptions=True)
    while not workers.done():
        for _ in range(2):
            await asyncio.sleep(0)
        if not (forecast or gate.error) and forecaster.is_ready({""}, gate.oldest, 0):
            forecast = forecaster.forecast(gate.oldest).cost / total
        if arrivals:
            now, _, arrived = heappop(arrivals)
            arrived.set()
    wasted = sum(cost for cost, is_cut in bills if is_cut)
    return sum(cost for cost, _ in bills) / account.cap, wasted / account.cap, forecast


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--concurrency", type=int, default=64)
    parser.add_argument("--seed", type=int, default=1)
    options, is_broken = parser.parse_args(), False
    rng = random.Random(options.seed)
    for name, length in LENGTHS.items():
        for given, (limit, price) in GIVEN.items():
            setting = length, limit, price, options.concurrency, rng
            runs = [asyncio.run(simulate(*setting)) for _ in range(options.runs)]
            shares, wasted, forecasts = zip(*runs, strict=True)
            low, *_, high = quantiles(filter(None, forecasts), n=20)
            is_broken |= max(shares) > 1
            print(
                f"{name}, {given}: over the cap in {sum(s > 1 for s in shares)} of {options.runs} "
                f"runs; spent {fmean(shares):.0%} of it on average, {fmean(wasted):.0%} on cut "
                f"replies; 90% of forecasts are {low:.2f} to {high:.2f} of the cost"
            )
    return int(is_broken)


if __name__ == "__main__":
    sys.exit(main())

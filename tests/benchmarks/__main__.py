"""Measures each target of docs/performance.md beside its baseline. Exits 1 if one does not hold."""
import sys
from collections.abc import Callable, Iterator

from benchmarks import campaigns, dependencies, listings, output, overhead, proofs, reach, texts, waiting, world
from benchmarks.rows import Row
from support import loopback

GROUPS: dict[str, Callable[[], Iterator[Row]]] = {
    "start": overhead.start, "dispatch": overhead.dispatch, "output": output.output, "listings": listings.listings,
    "proof": proofs.proof, "reach": reach.reach, "lane": campaigns.lane, "campaign": campaigns.campaign,
    "thousand": campaigns.thousand, "dependencies": dependencies.dependencies, "texts": texts.texts,
    "waiting": waiting.waiting}


def main(names: list[str]) -> int:
    if not set(names) <= set(GROUPS):
        print(f"usage: ./dev bench [GROUP...], where GROUP is one of: {' '.join(GROUPS)}", file=sys.stderr)
        return 64
    if not world.PEER:
        print("note: ralphy is not on PATH, so there are no rows for it", file=sys.stderr)
    elif not loopback.leave_the_network():
        print("note: the peer needs a network of its own; run this under `unshare --map-root-user`", file=sys.stderr)
        return 2
    print("| what | measured | baseline | at most | holds |\n|---|---|---|---|---|")
    all_hold = True
    for name in names or GROUPS:
        for row in GROUPS[name]():
            print(row, flush=True)
            all_hold = all_hold and row.holds
    return 0 if all_hold else 1


sys.exit(main(sys.argv[1:]))

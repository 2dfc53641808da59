"""Chooses the cases of a differential test from a seed."""

import itertools
import random
from dataclasses import dataclass, replace
from typing import Optional

# Datatype: the type of the memory that holds it.
TYPES = {"i1": "i1", "index": "index", "f32": "f32", "f64": "f64",
         **{f"{sign}i{bits}": f"i{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)}}
ARITHMETIC = ("SUM", "PROD", "MIN", "MAX")
OPERATORS = ARITHMETIC + ("LAND", "LOR", "LXOR", "BAND", "BOR", "BXOR")
REDUCTIONS = ("reduce", "allreduce", "scan", "exscan", "reduceScatter")
MOVES = ("bcast", "scatter", "gather", "allgather", "alltoall")
MESSAGES = ("isend", "irecv", "buffered", "sendrecv", "line", "two_tags",
            "waitAll", "waitAny", "waitSome", "testAll", "testAny", "testSome")
# Those in which a buffer has a block for each process.
WIDE = ("reduceScatter", "scatter", "gather", "allgather", "alltoall")

PLACES = ("heap", "symmetric", "reallocated", "stack", "global")
FORWARD_LAYOUTS = ("whole", "pointer", "offset", "strided")
LAYOUTS = FORWARD_LAYOUTS + ("box", "transposed", "reversed")
COMMUNICATORS = ("split", "strided", "duplicate", "self")
# What a process does between starting a non-blocking collective and waiting for it.
INTERLUDES = ("nothing", "barrier", "second_collective", "message")
# The most processes that buffers of a static size have room for.
MOST_PROCESSES = 16
# Even as bytes, more than any target treats as a small buffer.
MEDIUM_COUNT = 8500
# Of 8 bytes each, so more than any target stages or sends at once.
LARGE_COUNT = 140_000


@dataclass
class Buffer:
    place: str
    layout: str


@dataclass
class Case:
    operation: str
    datatype: str
    operator: Optional[str]
    count: int
    is_blocking: bool
    interlude: str
    send: Buffer
    recv: Optional[Buffer]  # None in place.
    omits_count: bool
    communicators: tuple
    model: int
    salt: int

    @property
    def is_large(self):
        return self.count >= MEDIUM_COUNT


class Dealer:
    """Deals from shuffled decks, so that a short run has every value of every trait."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.decks = {}

    def deal(self, name, cards):
        deck = self.decks.setdefault((name, cards), [])
        if not deck:
            deck += self.random.sample(cards, len(cards))
        return deck.pop()


def choose_count(dealer, operation, large_count):
    if large_count:
        return large_count + dealer.random.randrange(1000)
    least, most = dealer.deal(operation, ((0, 0), (1, 1), (2, 9), (2, 9), (10, 70)))
    return dealer.random.randint(least, most)


def choose_case(dealer, operation, datatype, operator, models, large_count=0):
    is_blocking, is_in_place = dealer.deal(
        operation, tuple(itertools.product((True, False), repeat=2)))
    is_in_place &= operation not in MESSAGES
    # Only these layouts keep the undefined rest of the buffer apart from the result.
    layouts = FORWARD_LAYOUTS if is_in_place and operation == "reduceScatter" else LAYOUTS
    send, recv = (Buffer(dealer.deal(side, PLACES[:2] if large_count else PLACES),
                         dealer.deal((operation, side), layouts)) for side in ("send", "recv"))
    other = dealer.deal(operation, COMMUNICATORS)
    return Case(
        operation, datatype, operator, choose_count(dealer, operation, large_count), is_blocking,
        "nothing" if is_blocking else dealer.deal(operation, INTERLUDES),
        send, None if is_in_place else recv, dealer.random.random() < 0.5,
        (dealer.deal("large", ("world", "split")),) if large_count else ("world", other),
        dealer.deal("model", tuple(range(models))), dealer.random.getrandbits(32))


def choose_cases(seed, size, models):
    """At size 1, every operator meets every type, and every operation comes in every form."""
    dealer = Dealer(seed)
    pairs = tuple((datatype, operator) for datatype in TYPES
                  for operator in (ARITHMETIC if datatype.startswith("f") else OPERATORS))
    plain = tuple((datatype, None) for datatype in TYPES)
    cases = []
    for operations, choices, number in ((REDUCTIONS, pairs, len(pairs)),
                                        (MOVES, plain, 8 * len(MOVES)),
                                        (MESSAGES, plain, 2 * len(MESSAGES))):
        for _ in range(max(round(number * size), len(operations))):
            cases.append(choose_case(dealer, dealer.deal("operation", operations),
                                     *dealer.deal("type", choices), models))
    large = REDUCTIONS + MOVES + MESSAGES[:4]
    for _ in range(round(len(large) * size)):
        operation = dealer.deal("operation", large)
        reduces = operation in REDUCTIONS
        datatype, operator = dealer.deal("medium", pairs if reduces else plain)
        cases.append(choose_case(dealer, operation, datatype, operator, models, MEDIUM_COUNT))
        cases.append(choose_case(dealer, operation, dealer.deal("large", ("i64", "f64")),
                                 "SUM" if reduces else None, models,
                                 LARGE_COUNT // (3 if operation in WIDE else 1)))
    # Once wrong on Open MPI: a stride of -1 byte.
    cases.append(replace(choose_case(dealer, "isend", "i8", None, models), count=5,
                         send=Buffer("heap", "reversed"), recv=Buffer("stack", "offset")))
    dealer.random.shuffle(cases)
    return cases

"""The gate's condition in SQL admits just what the gate does."""

from itertools import product

import pytest
from sqlalchemy import Integer, literal, select, union_all

from quoth.records.gate import OWNER, PRIVATE, PUBLIC, TRUSTED, Gate
from quoth.storage import gating

PRESENT = {1: ["Ana", "Ben"], 2: ["Ana"], 3: ["Ben"]}
MORE_THAN_CAN_BE_BOUND = 70_000
GATES = [
    OWNER,
    Gate(PUBLIC),
    *(Gate.for_audience(["Ana", "Ben"], trusted, PRESENT) for trusted in ([], ["Ben"], ["Ana", "Ben"])),
    Gate(PUBLIC, dict.fromkeys(range(3, MORE_THAN_CAN_BE_BOUND), TRUSTED)),
]


@pytest.mark.parametrize("gate", GATES)
def test_both_admit_the_same(store, gate):
    pairs = list(product((PUBLIC, TRUSTED, PRIVATE), range(5)))
    rows = [
        select(literal(rank, Integer).label("visibility"), literal(no, Integer).label("circle")) for rank, no in pairs
    ]
    heard = union_all(*rows).subquery()
    with store._runtime.db.read() as conn:
        admitted = conn.execute(select(heard).where(gating.admits(gate, *heard.c))).all()
    assert sorted(map(tuple, admitted)) == [pair for pair in pairs if gate.admits(*pair)]

"""Which statements are to be delivered to another service."""

from sqlalchemy import Connection, bindparam, exists, insert, select

from quoth.storage.database import Transaction
from quoth.storage.queries import in_space
from quoth.storage.schema.memory import memories, retirements, statements
from quoth.storage.schema.service import outbox

_said = statements.c
_CHANGED = select(memories.c.id).where(in_space(memories), memories.c.rev > bindparam("since"))
_NEWS = (
    select(_said.id)
    .where(
        in_space(statements),
        _said.memory_id.in_(_CHANGED),
        _said.origin != "note",
        (_said.id == _said.memory_id) | exists().where(in_space(retirements), retirements.c.statement_id == _said.id),
        ~exists().where(in_space(outbox), outbox.c.statement_id == _said.id),
    )
    .order_by(_said.message_no, _said.start)
)


def take_news(tx: Transaction, since: int) -> list[int]:
    """Enter what changed after revision `since`: each statement that founded a memory, or that replaced one.

    The second kind brings an old memory back, as in moving home again. A mere repetition is no news.
    """
    found = tx.conn.execute(_NEWS, {"space": tx.space.id, "since": since}).scalars().all()
    numbered = {tx.next_no(): statement_id for statement_id in found}
    if numbered:
        rows = [{"space_id": tx.space.id, "no": no, "statement_id": said} for no, said in numbered.items()]
        tx.conn.execute(insert(outbox), rows)
    return list(numbered)


def statement_id(conn: Connection, space_id: int, no: int) -> str | None:
    return conn.execute(select(outbox.c.statement_id).where(outbox.c.space_id == space_id, outbox.c.no == no)).scalar()

"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from quoth.storage.schema.base import VectorColumn

revision = "0001"
down_revision = None

JSON = sa.JSON(none_as_null=True)
SERIAL = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def _required(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def upgrade() -> None:
    op.create_table(
        "aliases",
        _required("space_id", sa.BigInteger),
        _required("lookup", sa.Text),
        _required("entity_no", sa.BigInteger),
        sa.PrimaryKeyConstraint("space_id", "lookup", "entity_no"),
    )
    op.create_index("aliases_by_entity", "aliases", ["space_id", "entity_no", "lookup"])
    op.create_table(
        "circle_members",
        _required("space_id", sa.BigInteger),
        _required("member", sa.Text),
        _required("circle", sa.BigInteger),
        sa.PrimaryKeyConstraint("space_id", "member", "circle"),
    )
    op.create_index("members_by_circle", "circle_members", ["space_id", "circle", "member"])
    op.create_table(
        "circles",
        _required("space_id", sa.BigInteger),
        _required("no", sa.BigInteger),
        sa.Column("digest", sa.LargeBinary),
        sa.PrimaryKeyConstraint("space_id", "no"),
    )
    op.create_index("circles_by_digest", "circles", ["space_id", "digest"])
    op.create_table(
        "citations",
        _required("space_id", sa.BigInteger),
        _required("statement_id", sa.Text),
        _required("position", sa.Integer),
        _required("message_no", sa.BigInteger),
        _required("start", sa.Integer),
        _required("end", sa.Integer),
        sa.PrimaryKeyConstraint("space_id", "statement_id", "position"),
    )
    op.create_index("citations_by_message", "citations", ["space_id", "message_no"])
    op.create_table(
        "entities",
        _required("space_id", sa.BigInteger),
        _required("no", sa.BigInteger),
        _required("name", sa.Text),
        _required("kind", sa.Text),
        _required("named_by_owner", sa.Boolean),
        sa.PrimaryKeyConstraint("space_id", "no"),
    )
    op.create_table(
        "handles",
        _required("space_id", sa.BigInteger),
        _required("handle", sa.BigInteger),
        _required("memory_id", sa.Text),
        _required("said_at", sa.BigInteger),
        sa.PrimaryKeyConstraint("space_id", "handle", "memory_id"),
        sqlite_with_rowid=False,
    )
    op.create_index("handles_by_memory", "handles", ["space_id", "memory_id"])
    op.create_table(
        "index_copies",
        sa.Column("space_id", sa.BigInteger, nullable=False, autoincrement=False),
        _required("layout", sa.Integer),
        _required("revision", sa.BigInteger),
        _required("data", sa.LargeBinary),
        sa.PrimaryKeyConstraint("space_id"),
    )
    op.create_table(
        "jobs",
        _required("id", SERIAL),
        _required("space_id", sa.BigInteger),
        _required("lane", sa.BigInteger),
        _required("kind", sa.Text),
        _required("targets", JSON),
        _required("state", sa.Text),
        sa.Column("reason", sa.Text),
        _required("attempts", sa.Integer),
        _required("alone", sa.Boolean),
        _required("due_at", sa.BigInteger),
        _required("created_at", sa.BigInteger),
        _required("updated_at", sa.BigInteger),
        sa.Column("counts", JSON),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("jobs_by_state", "jobs", ["state", "space_id", "lane", "id"])
    op.create_table(
        "memories",
        _required("space_id", sa.BigInteger),
        _required("id", sa.Text),
        _required("pinned", sa.Boolean),
        sa.Column("set_status", sa.Text),
        sa.Column("set_at", sa.BigInteger),
        sa.Column("upkept_at", sa.BigInteger),
        sa.Column("summary_id", sa.Text),
        sa.Column("summary", sa.Text),
        _required("rev", sa.BigInteger),
        _required("status", sa.Text),
        _required("category", sa.Text),
        _required("subject_no", sa.BigInteger),
        _required("said_at", sa.BigInteger),
        _required("place", sa.BigInteger),
        sa.Column("fades_at", sa.BigInteger),
        _required("content", sa.Text),
        sa.PrimaryKeyConstraint("space_id", "id"),
    )
    op.create_index("memories_by_rev", "memories", ["space_id", "rev"])
    op.create_index("memories_by_summary", "memories", ["space_id", "summary_id"])
    op.create_index("memories_in_order", "memories", ["space_id", "said_at", "place", "id"])
    op.create_index("memories_pinned", "memories", ["space_id", "pinned"])
    op.create_table(
        "mentions",
        _required("space_id", sa.BigInteger),
        _required("message_no", sa.BigInteger),
        _required("entity_no", sa.BigInteger),
        _required("name", sa.Text),
        _required("start", sa.Integer),
        _required("end", sa.Integer),
        sa.PrimaryKeyConstraint("space_id", "message_no", "entity_no", "name"),
    )
    op.create_index("mentions_by_entity", "mentions", ["space_id", "entity_no"])
    op.create_table(
        "messages",
        _required("space_id", sa.BigInteger),
        _required("no", sa.BigInteger),
        _required("session_no", sa.BigInteger),
        _required("id", sa.Text),
        _required("role", sa.Text),
        _required("kind", sa.Text),
        _required("speaker", sa.Text),
        _required("speaker_id", sa.Text),
        _required("said_at", sa.BigInteger),
        _required("utc_offset", sa.Integer),
        _required("dated", sa.Boolean),
        _required("circle", sa.BigInteger),
        _required("visibility", sa.SmallInteger),
        _required("base_visibility", sa.SmallInteger),
        _required("private_spans", JSON),
        _required("rev", sa.BigInteger),
        sa.Column("job_id", sa.BigInteger),
        _required("metadata", JSON),
        _required("content", sa.Text),
        _required("terms", sa.LargeBinary),
        sa.Column("spans", sa.LargeBinary),
        sa.Column("vectors", sa.LargeBinary),
        sa.PrimaryKeyConstraint("space_id", "no"),
    )
    op.create_index("messages_by_id", "messages", ["space_id", "session_no", "id"], unique=True)
    op.create_index("messages_by_rev", "messages", ["space_id", "rev"])
    op.create_index("messages_by_visibility", "messages", ["space_id", "visibility", "no"])
    op.create_index("messages_in_order", "messages", ["space_id", "session_no", "said_at", "no"])
    op.create_table(
        "outbox",
        _required("space_id", sa.BigInteger),
        _required("no", sa.BigInteger),
        _required("statement_id", sa.Text),
        sa.PrimaryKeyConstraint("space_id", "no"),
    )
    op.create_index("outbox_by_statement", "outbox", ["space_id", "statement_id"], unique=True)
    op.create_table(
        "retirements",
        _required("space_id", sa.BigInteger),
        _required("memory_id", sa.Text),
        _required("statement_id", sa.Text),
        _required("status", sa.Text),
        _required("said_at", sa.BigInteger),
        _required("message_no", sa.BigInteger),
        _required("start", sa.Integer),
        _required("visibility", sa.SmallInteger),
        _required("circle", sa.BigInteger),
        sa.PrimaryKeyConstraint("space_id", "memory_id", "statement_id"),
    )
    op.create_index("retirements_by_statement", "retirements", ["space_id", "statement_id"])
    op.create_table(
        "seen",
        _required("space_id", sa.BigInteger),
        _required("thread", sa.LargeBinary),
        _required("position", sa.BigInteger),
        _required("turn", sa.LargeBinary),
        _required("digest", sa.LargeBinary),
        sa.PrimaryKeyConstraint("space_id", "thread", "position"),
        sqlite_with_rowid=False,
    )
    op.create_index("seen_by_digest", "seen", ["space_id", "digest"])
    op.create_table(
        "sessions",
        _required("space_id", sa.BigInteger),
        _required("no", sa.BigInteger),
        _required("name", sa.Text),
        _required("surface", sa.Text),
        _required("speakers", JSON),
        _required("circle", sa.BigInteger),
        _required("ended", sa.Boolean),
        _required("received_at", sa.BigInteger),
        _required("last_said_at", sa.BigInteger),
        _required("minutes_due", sa.Boolean),
        sa.Column("confiding", sa.Text),
        sa.PrimaryKeyConstraint("space_id", "no"),
    )
    op.create_index("sessions_awaiting_minutes", "sessions", ["minutes_due", "received_at"])
    op.create_index("sessions_by_name", "sessions", ["space_id", "name"], unique=True)
    op.create_table(
        "spaces",
        _required("id", SERIAL),
        _required("org", sa.Text),
        _required("name", sa.Text),
        _required("secret", sa.LargeBinary),
        _required("counter", sa.BigInteger),
        _required("epoch", sa.BigInteger),
        _required("config", JSON),
        _required("trusted", JSON),
        _required("defaults", JSON),
        _required("renamed", JSON),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("spaces_by_name", "spaces", ["org", "name"], unique=True)
    op.create_table(
        "statements",
        _required("space_id", sa.BigInteger),
        _required("id", sa.Text),
        _required("memory_id", sa.Text),
        _required("message_no", sa.BigInteger),
        _required("start", sa.Integer),
        _required("end", sa.Integer),
        _required("origin", sa.Text),
        _required("vote", sa.Boolean),
        _required("locked", sa.Boolean),
        _required("visibility", sa.SmallInteger),
        _required("circle", sa.BigInteger),
        _required("subject_no", sa.BigInteger),
        _required("subject", sa.Text),
        _required("content", sa.Text),
        _required("key", sa.Text),
        _required("value", sa.Text),
        _required("category", sa.Text),
        _required("labels", JSON),
        _required("durability", sa.Text),
        _required("confidence", sa.Float),
        _required("basis", sa.Text),
        sa.Column("occurred_at", sa.BigInteger),
        sa.Column("valid_from", sa.BigInteger),
        sa.Column("valid_until", sa.BigInteger),
        sa.Column("item", JSON),
        sa.Column("vector", VectorColumn),
        _required("terms", sa.LargeBinary),
        sa.PrimaryKeyConstraint("space_id", "id"),
    )
    op.create_index("statements_by_memory", "statements", ["space_id", "memory_id"])
    op.create_index("statements_by_message", "statements", ["space_id", "message_no"])
    op.create_index("statements_by_subject", "statements", ["space_id", "subject_no"])
    op.create_table(
        "store_facts", _required("name", sa.Text), _required("value", sa.Text), sa.PrimaryKeyConstraint("name")
    )
    op.create_table(
        "sync_items",
        _required("space_id", sa.BigInteger),
        _required("skill", sa.Text),
        _required("bucket", sa.Text),
        _required("position", sa.Integer),
        _required("text", sa.Text),
        _required("path", sa.Text),
        _required("mentions", sa.Integer),
        _required("visibility", sa.SmallInteger),
        sa.Column("vector", VectorColumn),
        sa.PrimaryKeyConstraint("space_id", "skill", "bucket", "position"),
    )
    op.create_table(
        "sync_payloads",
        _required("space_id", sa.BigInteger),
        _required("no", sa.BigInteger),
        _required("skill", sa.Text),
        _required("received_at", sa.BigInteger),
        _required("scalars", JSON),
        sa.PrimaryKeyConstraint("space_id", "no"),
    )
    op.create_table(
        "sync_skills",
        _required("space_id", sa.BigInteger),
        _required("skill", sa.Text),
        _required("payload_no", sa.BigInteger),
        _required("synced_at", sa.BigInteger),
        sa.PrimaryKeyConstraint("space_id", "skill"),
    )
    op.create_table(
        "tokens",
        _required("id", sa.Text),
        _required("digest", sa.LargeBinary),
        _required("org", sa.Text),
        sa.Column("name", sa.Text),
        _required("scopes", JSON),
        sa.Column("spaces", JSON),
        sa.Column("listener", sa.Text),
        _required("created_at", sa.BigInteger),
        sa.Column("revoked_at", sa.BigInteger),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "traces",
        _required("id", SERIAL),
        _required("space_id", sa.BigInteger),
        sa.Column("job_id", sa.BigInteger),
        _required("at", sa.BigInteger),
        _required("model", sa.Text),
        _required("outcome", sa.Text),
        _required("input_tokens", sa.Integer),
        _required("output_tokens", sa.Integer),
        _required("latency_ms", sa.Integer),
        _required("kept", sa.Integer),
        _required("dropped", sa.Integer),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "word_uses",
        _required("space_id", sa.BigInteger),
        _required("message_no", sa.BigInteger),
        _required("word", sa.Text),
        _required("kind", sa.Text),
        _required("misheard_as", JSON),
        _required("start", sa.Integer),
        _required("end", sa.Integer),
        sa.PrimaryKeyConstraint("space_id", "message_no", "word"),
    )

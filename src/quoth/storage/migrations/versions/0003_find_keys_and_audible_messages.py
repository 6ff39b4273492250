"""Statements can be found by their key, and the messages that a listener may hear without reading a row."""

from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_index("statements_by_key", "statements", ["space_id", "key"])
    op.drop_index("messages_by_visibility", "messages")
    op.create_index("messages_by_visibility", "messages", ["space_id", "visibility", "no", "circle", "base_visibility"])

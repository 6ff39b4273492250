"""The indexes of mentions hold all their columns, so that counting them reads no row."""

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.drop_index("mentions_by_entity", "mentions")
    op.create_index("mentions_by_entity", "mentions", ["space_id", "entity_no", "name", "message_no", "start", "end"])
    op.create_index("mentions_by_message", "mentions", ["space_id", "message_no", "entity_no", "name", "start", "end"])

"""Alembic's entry point. `quoth.storage.versions` hands it a connection that is already in a transaction."""

from alembic import context

from quoth.storage.schema import metadata
from quoth.storage.versions import TABLE

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    version_table=TABLE,
    render_as_batch=True,
)
context.run_migrations()

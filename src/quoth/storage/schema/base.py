"""What all tables share."""

from typing import Any

from sqlalchemy import JSON, BigInteger, Column, Dialect, Integer, LargeBinary, MetaData, TypeDecorator
from sqlalchemy.types import TypeEngine

metadata = MetaData()

Json = JSON(none_as_null=True)
Serial = BigInteger().with_variant(Integer, "sqlite")


def space_key() -> Column[int]:
    return Column("space_id", BigInteger, primary_key=True, autoincrement=False)


def required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


def key(name: str, kind: Any = BigInteger) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


class VectorColumn(TypeDecorator[Any]):
    """A unit vector: pgvector's type on PostgreSQL, and a byte a dimension on SQLite."""

    impl = LargeBinary
    cache_ok = True

    def load_dialect_impl(self, dialect: Dialect) -> TypeEngine[Any]:
        if dialect.name == "postgresql":
            from pgvector.sqlalchemy import VECTOR

            return dialect.type_descriptor(VECTOR())
        return dialect.type_descriptor(LargeBinary())

    def process_bind_param(self, value: Any, dialect: Dialect) -> Any:
        from quoth.encoder.vectors import pack, unpack

        if value is None:
            return None
        # Both engines keep the rounded vector, so that they reconcile alike.
        return unpack(pack(value), 1)[0] if dialect.name == "postgresql" else pack(value)

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        import numpy as np

        from quoth.encoder.vectors import unpack

        if value is None:
            return None
        return np.asarray(value, dtype=np.float32) if dialect.name == "postgresql" else unpack(value, 1)[0]

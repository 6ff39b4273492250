"""What all tables share."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    ColumnElement,
    Dialect,
    Integer,
    LargeBinary,
    MetaData,
    TypeDecorator,
    type_coerce,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement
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
        from quoth.models.encoder.vectors import pack, unpack

        if value is None:
            return None
        # Both engines keep the rounded vector, so that they reconcile alike.
        return unpack(pack(value), 1)[0] if dialect.name == "postgresql" else pack(value)

    def column_expression(self, column: ColumnElement[Any]) -> ColumnElement[Any]:
        return type_coerce(_AsBytes(column), self)

    def result_processor(self, dialect: Dialect, coltype: Any) -> Callable[[Any], Any]:
        import numpy as np

        from quoth.models.encoder.vectors import unpack

        def read(value: bytes | None) -> Any:
            if value is None:
                return None
            if dialect.name == "postgresql":
                return np.frombuffer(value, ">f4", offset=4).astype(np.float32)  # after the number of dimensions
            return unpack(value, 1)[0]

        return read


class _AsBytes(FunctionElement[Any]):
    """Printing and parsing pgvector's text would cost more than the rest of reading a memory."""

    inherit_cache = True


@compiles(_AsBytes)
def _compile_as_bytes(element: _AsBytes, compiler: SQLCompiler, **options: Any) -> str:
    column = compiler.process(element.clauses, **options)
    return f"vector_send({column})" if compiler.dialect.name == "postgresql" else column

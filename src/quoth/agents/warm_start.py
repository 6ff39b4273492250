"""A head start for a process that will answer one query and exit."""

import os
import threading
from contextlib import suppress

from quoth.errors import EncoderError
from quoth.settings import DEFAULT_ENCODER
from quoth.storage.location import is_service, store_location


def prepare_to_recall(db: str | None) -> None:
    """Load the default encoder on another core, while this thread imports the store's modules."""
    is_another = any(value for name, value in os.environ.items() if name.startswith("QUOTH_ENCODER"))
    if is_another or is_service(store_location(db)):
        return
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # starting its threads costs more than one query gains
    from quoth.models.encoder import onnx_encoder

    def load() -> None:
        with suppress(EncoderError):  # the recall meets it again, and goes by keyword
            encoder.load()

    encoder = onnx_encoder(DEFAULT_ENCODER)
    threading.Thread(target=load).start()

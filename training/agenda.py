"""Fit the default encoder's way of telling that a query asks for tasks: `python training/agenda.py`."""

import json

from quoth.models.encoder import encoder_for
from quoth.recall.agenda import SHIPPED_FIT, fit
from quoth.settings import Settings

if __name__ == "__main__":
    SHIPPED_FIT.write_text(json.dumps(fit(encoder_for(Settings())).round(4).tolist()) + "\n", "utf-8")

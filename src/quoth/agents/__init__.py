"""`quoth hook ...`, which a host runs on every turn, and the installers that tell hosts to."""

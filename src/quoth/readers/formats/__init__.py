"""A module for each format. `known` lists them, so that a hook can import one without the rest."""

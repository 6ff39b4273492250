"""The trained models that ship in the package, and what turns text into their input."""

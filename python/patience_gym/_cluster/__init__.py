"""The `patience-ray` command: it spreads `patience` commands over a Ray cluster."""

"""One package for each mode, behind the interface in `mode.py`."""

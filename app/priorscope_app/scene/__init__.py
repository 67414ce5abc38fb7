"""The immutable Scene, and what every mode's edits, controls and gestures are made of."""

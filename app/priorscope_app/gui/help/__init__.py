"""The introduction, the explanations and the manual."""

"""A scene or a lesson as one web page, which only shows pictures that were computed here."""

"""The BML language: its model, its parser and its feedback."""

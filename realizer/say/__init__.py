"""Plain text, whole or in pieces, becomes blocks of BML: one for each clause."""

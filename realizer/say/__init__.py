"""Plain text, whole or in pieces, becomes clauses, and each clause behaviors and constraints."""

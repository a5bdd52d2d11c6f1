"""Text normalization: numbers, signs, styled letters and kanji, rewritten as a person would read them aloud."""

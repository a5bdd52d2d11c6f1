"""BML as other realizers and people write it, translated to BML 1.0 ahead of the parser."""

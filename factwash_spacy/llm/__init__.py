"""Optional backends: the rules that their answers must meet, and the ones that call Anthropic."""

"""Other people's tools: Inspect AI, lm-eval and TRL."""

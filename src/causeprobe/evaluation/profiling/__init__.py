"""The profile: every ability of a model in one run. Families offer the abilities."""

"""The kinds of model that ``evaluate`` takes, a file for each."""

"""The ways of looking stupid. Each is told by watching a host, whoever plays, whatever the cause.

These are facts alone. What a plan should change is in `report.advice`.
"""

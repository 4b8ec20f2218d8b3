"""`rtsai stress`: short matches with mishaps in them, and a test for each symptom that shows."""

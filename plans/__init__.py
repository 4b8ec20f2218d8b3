"""The shipped documents, installed as `rtsai.plans`."""

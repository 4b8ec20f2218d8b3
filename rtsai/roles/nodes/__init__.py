"""The rules of the roles, a node each."""

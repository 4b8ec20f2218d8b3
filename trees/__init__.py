"""Root factories for `py-trees-render`, installed as `rtsai.trees`."""

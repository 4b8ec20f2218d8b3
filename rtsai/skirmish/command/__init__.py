"""What every node commands through: the stock, the orders, and who owns which unit."""

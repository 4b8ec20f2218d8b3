"""Looking ahead: what each side could have soon, and the nodes that choose by that."""

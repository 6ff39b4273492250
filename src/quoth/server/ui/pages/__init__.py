"""One function to a page or an action. Each takes a `Visit`, and calls only `Store` and `Space`."""

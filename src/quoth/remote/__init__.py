"""`Store` and `Space` over HTTP. Get them from `quoth.open("http://...", token=...)`."""

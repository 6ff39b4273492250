"""What only the HTTP service needs."""

"""The review page: what is remembered, in whose words, and the means to fix it."""

"""App syncs and the working memory made from them."""

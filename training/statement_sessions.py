def session_examples(d):
    return []

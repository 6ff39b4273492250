"""What the note taker's outputs stand for, in the order in which it was trained. A change here needs new weights."""

CATEGORIES = "identity fact preference constraint event goal task decision learning".split()
POINTS = "propose request position open_question".split()
REPLIES = "yes no answer park withdraw".split()  # these have no wording of their own
KINDS = CATEGORIES + POINTS + REPLIES

DURABILITIES = "permanent long_term short_term ephemeral".split()

KEYS = """
    home origin employer occupation school age birthday name language partner family friend pet manager health allergy
    diet like dislike favourite hobby routine possession vehicle skill belief plan trip purchase experience money todo
    work_done style tool project other
""".split()

NAMES = "none person ai organization place brand technical slang misheard relation".split()

# All that a memory may hold besides the words that were said.
END, SPEAKER, LISTENER = "<end>", "@", "@@"
LINKS = [
    END,
    SPEAKER,
    LISTENER,
    *"""
    a an the 's , and or but because that who which when if as than of to in on at for with from by about since is are
    was were be been has have had does do did will would can should must not no never doesn't don't isn't aren't wasn't
    hasn't haven't didn't can't won't longer any more now also used going they their them theirs themselves it its
    someone assistant team project wants likes prefers needs plans thinks uses decided finished named years old
    use like
    """.split(),
]

# How a word that was said may be changed.
FORMS = "same lower title upper add_s drop_s title_drop_s".split()

# What a word of the memory is part of.
ROLES = "none subject value".split()

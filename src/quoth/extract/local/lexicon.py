"""Closed classes of English words."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


SPEAKER = _set("i me my mine myself")
GROUP = _set("we us our ours ourselves")
FIRST_PERSON = SPEAKER | GROUP
SECOND_PERSON = _set("you your yours yourself")
SUBJECT_PRONOUNS = _set("i we he she it they you")
ARTICLES = _set("a an the")
POSSESSIVES = _set("my our your his her their its")
NUMBERS = _set(
    """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred dozen"""
)
DETERMINERS = (
    ARTICLES | POSSESSIVES | _set("this that these those some any no every each another several many all both")
)
PREPOSITIONS = _set(
    """about above across after against along among around as at before behind below beside between by despite
    down during except for from in including inside into like near of off on onto out outside over past per
    since through throughout till to toward towards under until up upon via with within without"""
)
COORDINATORS = _set("and but or so yet plus &")
WH_WORDS = _set("what which who whom whose where when why how")
SUBORDINATORS = WH_WORDS | _set(
    """if unless whether because since as although though while whilst whenever wherever after before until
    once that than"""
)
WEEKDAYS = _set("monday tuesday wednesday thursday friday saturday sunday")
MONTHS = _set("january february march april may june july august september october november december")
TIME_WORDS = (
    WEEKDAYS
    | MONTHS
    | _set(
        """now today tonight tomorrow yesterday last next ago recently lately currently nowadays anymore soon
        again already daily weekly monthly earlier later"""
    )
)
TIME_UNITS = _set(
    """minute minutes hour hours day days week weeks weekend weekends month months year years morning mornings
    afternoon evening evenings night nights time times while summer winter spring autumn fall moment past
    future lot bit couple way"""
)
TIMES = TIME_WORDS | TIME_UNITS
PARTNERS = _set("wife husband partner spouse girlfriend boyfriend fiance fiancé fiancee fiancée")
WOMEN = _set(
    """wife girlfriend fiancee fiancée mother mom mum mommy mama sister daughter aunt auntie niece grandmother
    grandma granny nan granddaughter stepmother stepmom stepdaughter stepsister mother-in-law sister-in-law
    daughter-in-law ex-wife"""
)
MEN = _set(
    """husband boyfriend father dad daddy papa brother son uncle nephew grandfather grandpa grandad grandson
    stepfather stepdad stepson stepbrother father-in-law brother-in-law son-in-law ex-husband"""
)
PETS = _set(
    """dog cat puppy kitten pup pet rabbit bunny hamster parrot horse pony bird fish tortoise turtle snake
    lizard gecko ferret retriever labrador terrier spaniel beagle poodle collie greyhound dogs cats pets
    cow goat pig donkey hen pug husky dachshund chihuahua horses cows goats puppies kittens rabbits"""
)
PEOPLE = (
    PARTNERS
    | WOMEN
    | MEN
    | _set(
        """friend buddy pal mate cousin kid child baby toddler twin sibling ex boss manager supervisor
        colleague coworker co-worker teammate neighbour neighbor roommate flatmate housemate landlord landlady
        doctor dentist therapist teacher tutor coach mentor trainer client cofounder co-founder assistant
        lawyer accountant advisor vet eldest youngest oldest parents kids children sons daughters brothers
        sisters siblings grandparents grandchildren grandkids friends cousins twins folks in-laws family
        colleagues coworkers neighbours neighbors"""
    )
)
BEINGS = PEOPLE | PETS
SPEECH = _set("say says said wrote writes told tells asked asks replied texted posted claims claimed reads goes quote")
FUNCTION_WORDS = (
    FIRST_PERSON
    | SECOND_PERSON
    | SUBJECT_PRONOUNS
    | DETERMINERS
    | PREPOSITIONS
    | COORDINATORS
    | SUBORDINATORS
    | _set("him them there here not too very then also just instead together myself yet still ever well called named")
)

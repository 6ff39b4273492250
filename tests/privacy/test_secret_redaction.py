import random
import string

import pytest

from quoth.privacy.credentials import announces_secret, asks_for_secret, is_sensitive_key, redact_answer, redact_secrets


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


# Put together here, so that no scanner finds a token in this file.
TOKENS = [
    *(prefix + "_" + noise(36) for prefix in ("gho", "hf", "npm", "gsk", "whsec", "sk_" + "live", "lin_api", "ntn")),
    *(prefix + "-" + noise(40) for prefix in ("sk", "sk-ant-api03", "sk-proj", "glpat", "xo" + "xb-1234", "xai")),
    "AK" + "IA" + noise(16, string.ascii_uppercase + "234567"),
    "AI" + "za" + noise(35),
    "SG" + "." + noise(22) + "." + noise(43),
    "ey" + "J" + noise(20) + ".ey" + "J" + noise(30) + "." + noise(43),
    "quoth_" + noise(12, "0123456789abcdef") + "_" + noise(64, "0123456789abcdef"),
    "612345678" + ":AA" + noise(33),
]
CARD = "4012 8888" + " 8888 1881"
KEY_LINES = "\n".join(noise(64 + n)[:64] for n in range(4))
BEGIN, END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))

# The text, with the secret between ‹ and ›.
SECRETS = [
    "postgres://app:‹s3cr@t!x›@db.internal:5432/main",
    "redis://:‹marmalade›@cache:6379",
    f"https://api.example.org/v1?user=7&access_token=‹{noise(24)}›&page=2",
    f"https://maps.example.org/?key=‹{noise(30)}›",
    f"Authorization: Bearer ‹{noise(30)}›",
    "curl -H 'Authorization: Basic ‹YWRtaW46aHVudGVy›' localhost",
    "curl -u admin:‹marmalade› localhost",
    "mysql -u root -p‹marmalade› shop",
    "deploy --password ‹marmalade› --verbose",
    "sign in with passphrase ‹otter-lamp-bicycle› tonight",
    "export DB_PASSWORD=‹marmalade›",
    f"AWS_SECRET_ACCESS_KEY=‹{noise(20)}/{noise(19)}›",
    '{"user": "kit", "password": "‹two words›"}',
    f'client = Client(api_key="‹{noise(22)}›")',
    "smtp:\n  password: ‹marmalade›\n  port: 25",
    "Server=db;User Id=sa;Password=‹Zx81!abc›;Encrypt=true",
    "<password>‹marmalade›</password>",
    "CREATE USER kit IDENTIFIED BY '‹marmalade›';",
    "My password is ‹marmalade›.",
    "my password's ‹marmalade› btw",
    "My password is ‹hunter2› and I live in Leeds.",
    "The password for the staging database is ‹Plum-tree-77›, if you need it.",
    "My password is ‹summer.rain›",
    "the router pw is ‹otter99›",
    "I changed my password to ‹Gl4cier!› yesterday.",
    "I changed the password from ‹otter99 to badger88›.",
    "I reset the admin password last night, it's now ‹Xk9!pq77›",
    "Need the guest password? It's ‹welcome2u›.",
    "Use ‹Gl4cier!x› as the password.",
    "‹otter99› is my password",
    "Log in with username kit and password ‹otter99›.",
    "The login is kit / ‹otter99›",
    "Wifi password - ‹BlueHeron›",
    "**Password:** ‹otter99›",
    'The passphrase is "‹purple monkey dishwasher›".',
    "My passphrase is ‹correct horse battery staple›.",
    "My PIN is ‹4821›.",
    "the pin for my debit card is ‹0937›",
    "The code for the front door is ‹7731#›.",
    "Garage code: ‹5512›",
    "‹482913› is your verification code",
    "The 2FA code is ‹482 913›",
    "The combination to the safe is ‹12-34-56›.",
    f"My API key for the weather service is ‹{noise(32, '0123456789abcdef')}›.",
    "Seed phrase: ‹ripple lamp orbit canyon velvet maple tiger ozone pencil quartz salad urban›. Keep it safe.",
    f"Charge ‹{CARD}› please",
    f"card ‹{CARD.replace(' ', '-')} 09/28 314›",
    f"It's ‹{CARD.replace(' ', '')}›, CVV ‹314›",
    "Amex ‹3714 496353" + " 98431›",
    f"Here:\n‹{BEGIN}\n{KEY_LINES}\nab==\n{END}›\nDoes it parse?",
    f"‹{BEGIN}\n{KEY_LINES}›\nand then the paste broke off",
    f"The end of it was\n‹{KEY_LINES}\n{END}›",
    # Behind escapes
    *(
        escaped.replace("TOKEN", "‹" + TOKENS[0] + "›")
        for escaped in (
            r'{"out": "keys:\nTOKEN\n"}',
            r'"{\"out\": \"keys:\\tTOKEN\"}"',
            r"\u003cb\u003eTOKEN\u003c/b\u003e",
            "next=%2Fa%3Ft%3DTOKEN%26b",
            "next=%252Fa%253DTOKEN",
            "\x1b[32mTOKEN\x1b[0m",
        )
    ),
    "next=%2Flogin%3Fpassword%3D‹Gl4cier%21x›%26a%3D1",
    "db=postgres%3A%2F%2Fapp%3A‹marmalade›%40db",
    "q=my+password+is+‹otter99›",
    "{&quot;password&quot;:&quot;‹marmalade›&quot;}",
    r'{"file": "user,password\nkit,‹Gl4cier!x›\n"}',
    # In code
    "define('DB_PASSWORD', '‹Gl4cier!x›');",
    'define( "DB_PASSWORD", "‹marmalade›" );',
    "os.getenv('API_SECRET', default='‹otter99›')",
    'props.setProperty("password", "‹Gl4cier!x›");',
    "page.fill('#password', '‹Gl4cier99›')",
    "process.env.DB_PASSWORD || '‹marmalade›'",
    "getenv('DB_PASS') ?: '‹otter99›'",
    "os.environ.get('DB_PASSWORD') or '‹otter99›'",
    'env::var("DB_PASSWORD").unwrap_or("‹otter99›")',
    "run ${DB_PASSWORD:=‹otter99›} now",
    'ds.setPassword("‹marmalade›");',
    'password: SecretStr = SecretStr("‹Gl4cier!x›")',
    'char password[] = "‹Gl4cier!x›";',
    'if password == "‹Gl4cier!x›":',
    "ENV DB_PASSWORD ‹marmalade›",
    '#define WIFI_PASS "‹marmalade›"',
    '- name: DB_PASSWORD\n  value: "‹Gl4cier!x›"\n- name: PORT\n  value: "5432"',
    "- name: REDIS_PASSWORD\n  value: ‹marmalade›",
    "- value: ‹otter99›\n  name: DB_PASSWORD",
    '{"name": "DB_PASSWORD", "value": "‹otter99›"}',
    '<add key="DbPassword" value="‹Gl4cier!x›" />',
    '<property name="db.password">‹marmalade›</property>',
    "<name>db.password</name>\n<value>‹marmalade›</value>",
    'variable "db_password" {\n  default = "‹otter99›"\n}',
    "kind: Secret\ndata:\n  dsn: ‹b3R0ZXI5OQ==›\ntype: Opaque\n---\nkind: ConfigMap\ndata:\n  mode: fast",
    "requests.get(url, auth=('kit', '‹marmalade›'))",
    'HTTPBasicAuth(user, "‹Gl4cier!x›")',
    "smtp.login('kit@example.org', '‹otter99›')",
    'new NetworkCredential("kit", "‹otter99›")',
    "mysqli_connect('db', 'root', '‹otter99›', 'shop');",
    "btoa('kit:‹otter99›')",
    # In commands
    "echo 'kit:‹Gl4cier!x›' | chpasswd",
    "RUN echo root:‹marmalade› | sudo chpasswd",
    "chpasswd <<EOF\nkit:‹otter99›\nmo:‹marmalade›\nEOF",
    'chpasswd <<< "kit:‹otter99›"',
    "echo '‹otter99›' | sudo -S reboot",
    "echo ‹otter99› | docker login -u kit --password-stdin",
    "htpasswd -bc .htpasswd kit ‹marmalade›",
    "htpasswd -nb kit ‹marmalade›",
    "net user kit ‹Gl4cier!x› /add",
    "sqlcmd -S db -U sa -P ‹marmalade›",
    "openssl rsa -in a -passin pass:‹marmalade›",
    'ConvertTo-SecureString "‹marmalade›" -AsPlainText',
    # In tables
    "username,password\nkit,‹Gl4cier!x›\nmo,‹marmalade›\nThat is all, thanks.",
    'name;password;note\r\n"Kit; Jr";"‹otter99›";new\r\n',
    "site\tpassword\tnote\nbank\t‹otter99›\t",
    "user, password\nkit, ‹Gl4cier!x›",
    "| User | Password |\n| --- | :-: |\n| kit | `‹otter99›` |\n| mo | ‹Gl4cier!x› |",
    "| Setting | Value |\n|---|---|\n| Password | ‹Gl4cier!x› |\n| Host | db1 |",
    "USER   PASSWORD    ROLE\nkit    ‹otter99›     admin",
    "name,pin\nkit,‹4821›",
    f"service,api_key\nmaps,‹{noise(24)}›",
    "INSERT INTO users (login, password) VALUES ('kit', '‹otter99›'), ('mo', '‹a,B9!xyz›');",
]
HARMLESS = [
    "fields = ['username', 'password', 'email']",
    "request.only('token', 'address2')",
    "request.form.get('password', '')",
    "t('password', 'Password')",
    "check('password', 'required')",
    "os.getenv('TOKEN_TTL', '3600'), os.getenv('MAX_TOKENS', '4096')",
    "os.environ.get('DB_PASSWORD', 'DB_PASSWORD_OLD')",
    "tokens.get('token', 'comma')",
    "if token == 'IDENT2':",
    "auth=(user, password)",
    "login('user', 'password')",
    "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db",
    "- name: DB_PASSWORD\n  value: ${DB_PASSWORD}",
    '<input name="password" value="" />',
    "${DB_PASSWORD:?must be set}",
    'echo "$USER:$PASS" | chpasswd',
    "echo $TOKEN | docker login --password-stdin",
    "The net user growth slowed, so requirepass stays.",
    "def connect(\n    host, user, password,\n    port, name, timeout,\n):",
    "I need a username, password\nand maybe, coffee",
    "| Field | Type |\n|---|---|\n| password | varchar(255) |\n| email | text |",
    "| user | password |\n|---|---|\n| kit | required |\n| mo | ******** |",
    "name,pass,fail\nlogin,12000,3",
    "KINDS = [\n    rsa.PrivateKey,\n    MLDSA44Ed25519PrivateKey,\n]",
    "model,tokens\nsmall,123456789",
    "name,pin\nled,13",
    "INSERT INTO users (login, password) VALUES (?, ?), (login, hashed);",
    r"Open C:\temp\new\report2.txt, 100%achieved, a+b &amp; c",
    r'print("Enter your password:\n")',
    "The password is too short.",
    "My password is incorrect, apparently.",
    "The password was changed yesterday.",
    "I forgot my password again.",
    "The password is stored in the vault.",
    "My password manager is 1Password.",
    "The password must be 12 characters.",
    "Passwords are hashed with argon2id.",
    "The password is case sensitive.",
    "I need a password to log in.",
    "The password reset is broken since v2.3.1.",
    "password = request.form['password']",
    "def login(user: str, password: str) -> None:",
    "connect(password=password, token=self.token)",
    "DB_PASSWORD=${DB_PASSWORD}",
    "OPENAI_API_KEY=<your key>",
    "max_tokens=4096, token_count: 123456789",
    "The key is consistency. The secret is butter.",
    "The token is expired.",
    "Pin numpy to 2.1.3 and wire pin 13.",
    "The error code is 50012 and my zip code is 90210.",
    "Fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8.",
    "Request 123e4567-e89b-12d3-a456-426614174000 failed.",
    "Order number " + CARD.replace(" ", "") + " has shipped.",
    "Parcel 1234 5678 9012 3456 is late.",
    "pip install sk-learn-compatible-estimators-kit",
    "See https://example.org:8080/a@b and ssh://git@example.org/repo.",
    "A basic understanding of bearer authentication helps.",
    "I got a ski pass for 2026.",
    f"Files that start with {BEGIN} are in PEM format.",
]


@pytest.mark.parametrize("token", TOKENS, ids=range(len(TOKENS)))
def test_a_token_is_known_by_its_form(token):
    assert redact_secrets(f"Try ({token}), then tell me.") == "Try ([REDACTED:token]), then tell me."


@pytest.mark.parametrize("marked", SECRETS, ids=lambda text: text[:30])
def test_the_secret_goes_and_the_rest_stays(marked):
    redacted = redact_secrets(marked.replace("‹", "").replace("›", ""))
    first, *rest = marked.split("‹")
    kept = [piece.partition("]")[2] for piece in redacted.split("[REDACTED:")[1:]]
    assert [redacted.split("[REDACTED:")[0], *kept] == [first, *(piece.partition("›")[2] for piece in rest)]


@pytest.mark.parametrize("text", HARMLESS)
def test_ordinary_text_is_left_alone(text):
    assert redact_secrets(text) == text


def test_redacting_twice_changes_nothing():
    chance = random.Random(5)
    pieces = [text.replace("‹", "").replace("›", "") for text in SECRETS + HARMLESS + TOKENS]
    for _ in range(400):
        once = redact_secrets(chance.choice(" \n").join(chance.sample(pieces, 3)))
        assert redact_secrets(once) == once


def test_keys_are_judged_by_whole_words():
    sensitive = "private_key accessToken client-secret X-Api-Key oauth auth_header Set-Cookie db_pass JWT credentials"
    plain = "author authority secretary key keywords sort_key passenger pinned compass tokenizer_name"
    assert all(map(is_sensitive_key, sensitive.split()))
    assert not any(map(is_sensitive_key, plain.split()))


@pytest.mark.parametrize(
    ("turn", "asks"),
    [
        ("What's the wifi password?", True),
        ("Could you send me your API key?", True),
        ("Please enter your PIN.", True),
        ("Thanks. Password?", True),
        ("Never share your password with anyone.", False),
        ("Which password manager do you use?", False),
        ("What is your favourite film?", False),
    ],
)
def test_a_turn_that_asks_for_a_secret(turn, asks):
    assert asks_for_secret(turn) is asks


def test_a_bare_answer_is_redacted_and_a_refusal_is_not():
    for answer in ("marmalade", "Sure, it's marmalade.", "4821", "I think it's otter99 but check", "red fox quilt"):
        assert "[REDACTED:" in redact_answer(answer)
        assert not any(word in redact_answer(answer) for word in ("marmalade", "4821", "otter", "quilt"))
    for answer in ("I don't remember.", "No", "Why do you need it?", "Let me check", "[REDACTED:password]"):
        assert redact_answer(answer) == answer


@pytest.mark.parametrize(
    ("turn", "announces"),
    [
        ("Here is my password:", True),
        ("here's the password for the staging box", True),
        ("OK, my PIN is...", True),
        ("I'll send you the API key in the next message.", True),
        ("Password coming up", True),
        ("I forgot my password.", False),
        ("I won't share my password.", False),
        ("Here is my password: [REDACTED:password]", False),
        ("Here is my password policy:", False),
    ],
)
def test_a_turn_that_announces_a_secret(turn, announces):
    assert announces_secret(turn) is announces

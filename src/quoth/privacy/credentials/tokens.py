"""Credentials that their own form gives away: vendors' tokens, JSON web tokens and private keys."""

import re
from collections.abc import Iterator

from quoth.language.scanning import lazy, one_of
from quoth.privacy.credentials.values import Find, is_stand_in, looks_random

# Prefixes that nothing else starts with.
_SURE = one_of(
    r"""gh[pousr]_ github_pat_ gl(?:pat|dt|rt|ptt|cbt|oas|soat|agent|ft|imt)- sk-(?:ant|proj|svcacct|admin|or-v1|lf)-
    xox[abcdeoprs][-.] xapp-\d- [sr]k_(?:live|test|prod)_ whsec_ shp(?:at|ca|pa|ss)_ sq0(?:atp|csp)- GOCSPX- ya29\.
    do[opr]_v1_ dckr_(?:pat|oat)_ pypi-Ag lin_(?:api|oauth)_ ATATT3 ATCTT3 sntry[su]_ glsa_ glc_ey PMAK- NRAK-
    x(?:key|smtp)sib- AGE-SECRET-KEY-1 tskey-[a-z]{3,8}- pscale_(?:tkn|pw|oauth)_ sb_secret_ lsv2_(?:pt|sk)_ nvapi-
    dp\.(?:pt|st|ct|sa)\. hv[sbr]\. ops_ey fm[12][ar]?_ AIza rubygems_ pplx- AVNS_ CCIPAT_ bkua_ ABSK"""
)
# Prefixes that a name in code might have too, so the rest must look random.
_LIKELY = one_of(
    r"""sk[-_] hf_ npm_ gsk_ xai- r8_ fw_ csk- tgp_v1_ pcsk_ tvly- fc- jina_ pa- re_ ntn_ secret_ sbp_ figd_ nfp_
    rnd_ pul- phx_ dapi key- vc[kpi]_ napi_ rpa_ wandb_ m0- pat-(?:na|eu)\d- sl\.(?:u\.)? EAA[A-Za-z] 1//0 cfut_
    waka_ sgp_ api_org_ fo1_ hcaik_ dd[ap]{2}_ AKCp tok_ access-(?:sandbox|production)- LTAI"""
)
_SHAPES = one_of(
    r"""(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b SG\.[\w-]{16,32}\.[\w-]{16,} SK[0-9a-f]{32}\b [0-9a-f]{32}-us\d\d?\b
    (?<![\w-])eyJ[\w-]{8,}+\.[\w-]{2,}+(?:\.[\w-]++){0,3} (?:bot)?\d{8,10}:AA[\w-]{30,} pat\w{14}\.[0-9a-f]{64}
    [MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,} \w{14}\.atlasv1\.[\w=-]{40,} [\w.]{3}\dQ\x7e[\w\x7e.-]{31,34}
    [xyz]prv\w{100,} quoth_[0-9a-f]{12}_[0-9a-f]{16,}"""
)
_TOKEN = lazy(
    rf"(?<![A-Za-z0-9])(?:{_SURE}(?P<sure>[\w+/=-]{{12,}}+(?:\.[\w-]{{4,}}+)*+)"
    rf"|{_LIKELY}(?P<likely>[\w-]{{20,}}+)|{_SHAPES})",
    re.ASCII,
)
_WEBHOOK = lazy(
    r"(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks"
    r"|webhook\.office\.com/webhookb2|hooks\.zapier\.com/hooks/catch)/([\w/@-]{12,})"
)
_LONG_RUN = re.compile(r"(?<!\S)\S{18,}")

_BEGIN = lazy(r"-{2,5} ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?(?: ?-{1,5})?|PuTTY-User-Key-File-\d: [\w-]{1,40}")
_END = lazy(r"-{2,5} ?END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?(?: ?-{1,5})?")
_BREAK = r"(?:[\s>\"',]|\\{1,2}[rn]){0,40}+"
_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment|Encryption|Public-Lines|Private-\w+|Argon2-\w+|Key-Derivation): "
_BODY = lazy(
    rf"(?:{_BREAK}(?:{_HEADER}[^\n\\]{{0,100}}|[A-Za-z0-9+/=]{{16,}}+"
    rf"|[A-Za-z0-9+/=]++(?={_BREAK}(?:--|\.\.\.|…|\Z))))*+"
)
_BODY_BACKWARDS = lazy(r"(?:\s|[rn]\\){0,8}+[A-Za-z0-9+/=]++(?:(?:\s|\\[rn]?){1,8}+[A-Za-z0-9+/=]{20,}+)++")
_LONGEST_KEY = 16_384


def find_tokens(text: str, folded: str) -> Iterator[Find]:
    for run in _LONG_RUN.finditer(text):
        if run[0].isalpha() and run[0].islower():
            continue
        for match in _TOKEN().finditer(text, *run.span()):
            if _is_token(match):
                yield *match.span(), "token"
        if "hook" in run[0]:
            yield from ((*match.span(1), "token") for match in _WEBHOOK().finditer(text, *run.span()))


def _is_token(match: re.Match[str]) -> bool:
    if rest := match["likely"]:
        return looks_random(rest) or (match[0].startswith("sk") and rest.isalnum() and not is_stand_in(rest))
    return not match["sure"] or not is_stand_in(match["sure"]) or len(set(match["sure"])) > 12


def find_private_keys(text: str, folded: str) -> Iterator[Find]:
    """Whole blocks, and those that have lost their beginning or their end."""
    if "private key" not in folded and "putty-user" not in folded:
        return
    ends = [match.span() for match in _END().finditer(text)][::-1]
    position = 0
    for begin in _BEGIN().finditer(text):
        while ends and ends[-1][0] < begin.start():
            yield from _tail_of_key(text, position, ends[-1])
            position = ends.pop()[1]
        body = _BODY().match(text, begin.end())
        position = body.end() if body else begin.end()
        if ends and ends[-1][0] - position < (_LONGEST_KEY if position > begin.end() else 200):
            position = max(position, ends.pop()[1])
        if position > begin.end():
            yield begin.start(), position, "private_key"
    for end in reversed(ends):
        yield from _tail_of_key(text, position, end)
        position = end[1]


def _tail_of_key(text: str, earliest: int, end: tuple[int, int]) -> Iterator[Find]:
    before = text[earliest : end[0]][::-1]
    body = _BODY_BACKWARDS().match(before) or re.match(r"\s{0,8}[A-Za-z0-9+/=]{20,}", before)
    if body:
        yield end[0] - body.end(), end[1], "private_key"

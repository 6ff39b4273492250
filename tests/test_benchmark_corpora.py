"""The benchmarks' loaders, on small files in the layouts that the data sets are published in."""

import gzip
import importlib
import json
from pathlib import Path

import pytest

AMI = {
    "words/{m}.A.words.xml": """
        <w nite:id="a0" starttime="4.5">Ship</w><vocalsound nite:id="a1" type="cough"/><w nite:id="a2">it</w>
        <w nite:id="a3" punc="true">.</w><vocalsound nite:id="a4" starttime="6" type="laugh"/>""",
    "words/{m}.B.words.xml": '<w nite:id="b0" starttime="1">Ready</w><w nite:id="b1" starttime="9">Agreed</w>',
    "dialogueActs/{m}.A.dialog-act.xml": """
        <dact nite:id="A.1"><nite:pointer role="da-aspect" href="da-types.xml#id(ami_da_6)"/>
          <nite:child href="w.xml#id(a0)..id(a3)"/></dact>
        <dact nite:id="A.2"><nite:child href="w.xml#id(a4)"/></dact>""",
    "dialogueActs/{m}.B.dialog-act.xml": """
        <dact nite:id="B.1"><nite:child href="w.xml#id(b0)"/></dact>
        <dact nite:id="B.2"><nite:child href="w.xml#id(b1)"/></dact>""",
    "abstractive/{m}.abssumm.xml": """
        <actions><sentence nite:id="s1">NA.</sentence></actions>
        <decisions><sentence nite:id="s2">It will ship.</sentence></decisions>""",
    "extractive/{m}.summlink.xml": "".join(
        f'<summlink><nite:pointer role="extractive" href="d.xml#id({act})"/>'
        '<nite:pointer role="abstractive" href="s.xml#id(s2)"/></summlink>'
        for act in ("B.2", "A.1", "A.2")
    ),
}


@pytest.fixture
def corpora(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    return importlib.import_module("corpora")


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def test_ami_xml_gives_development_meetings_with_linked_minutes(corpora, tmp_path):
    for meeting in ("ES2002a", "ES2003a", "ES2004a"):
        for name, body in AMI.items():
            root = f'<nite:root xmlns:nite="http://nite.sourceforge.net/">{body}</nite:root>'
            write(tmp_path / "release" / name.format(m=meeting), root)

    ((messages, minutes),) = corpora.ami(corpora.Data(tmp_path))

    assert minutes["meeting"] == "ES2003a"
    assert [(m["id"], m["name"], m["content"]) for m in messages] == [
        ("u0", "Blair", "Ready"),
        ("u1", "Alex", "Ship it."),
        ("u2", "Blair", "Agreed"),
    ]
    assert minutes["decisions"] == [{"text": "It will ship.", "evidence": ["u1", "u2"]}]
    assert minutes["actions"] == [{"text": "NA.", "evidence": []}]


def test_msc_reads_the_same_from_json_lines_and_from_a_subset(corpora, tmp_path):
    turns = [{"id": "bot_0", "text": "Any pets?"}, {"id": "bot_1", "text": "A newt.", "persona_text": "I have a newt."}]
    line = json.dumps({"dialog": turns}) + "\n"
    write(tmp_path / "published/msc/msc_personasummary/session_1/valid.txt", line * 3)
    (tmp_path / "subset").mkdir()
    (tmp_path / "subset/msc.json.gz").write_bytes(gzip.compress(json.dumps([{"dialog": turns}] * 2).encode()))

    published = list(corpora.msc(corpora.Data(tmp_path / "published", limit=2)))

    assert published == list(corpora.msc(corpora.Data(tmp_path / "subset")))
    assert published[0][1] == {"0": "", "1": "I have a newt."}


def test_a_missing_set_is_named(corpora, tmp_path):
    with pytest.raises(SystemExit, match=r"no locomo10\.json"):
        next(corpora.locomo(corpora.Data(tmp_path)))

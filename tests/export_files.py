"""Small exports in each format's shape, and a way to read them."""

import json

from quoth.readers import Options, Report, read


def write(folder, name, content):
    """Text and bytes are written as they are; a list goes into a .jsonl file a record to a line."""
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    if not isinstance(content, str | bytes):
        content = lines(content) if name.endswith(".jsonl") else json.dumps(content, indent=1)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


class Read:
    """Everything that reading a path gives."""

    def __init__(self, origin, **options):
        self.report = Report()
        self.conversations = list(read(origin, Options(**options), self.report))
        self.messages = [message for each in self.conversations for message in each.messages]
        self.file = self.report.files[0]

    def column(self, key):
        return [message.get(key) for message in self.messages]

    @property
    def said(self):
        return [(message.get("name", message["role"]), message["content"]) for message in self.messages]


def gpt_node(parent, role, text, at=None, kind="text", **fields):
    content = {"content_type": kind, "parts": text if isinstance(text, list) else [text]}
    return {"parent": parent, "message": {"author": {"role": role}, "content": content, "create_time": at} | fields}


def gpt_chat(identity, *texts):
    """A conversation with no branches, as newer exports write it: without `children` or `metadata`."""
    nodes = {"n0": {"parent": None, "message": None}}
    for n, text in enumerate(texts, 1):
        nodes[f"n{n}"] = gpt_node(f"n{n - 1}", "user" if n % 2 else "assistant", text, 1_750_000_000 + n)
    return {"id": identity, "create_time": 1_750_000_000, "current_node": f"n{len(texts)}", "mapping": nodes}


def code_line(uuid, role, content, **fields):
    message = {"role": role, "content": content}
    stamp = "2026-05-04T08:00:00Z"
    return {"type": role, "uuid": uuid, "sessionId": "s7", "timestamp": stamp, "message": message} | fields


def captions(*cues, header="WEBVTT\n\n"):
    return header + "".join(
        f"00:00:{2 * n:02}.000 --> 00:00:{2 * n + 2:02}.000\n{cue}\n\n" for n, cue in enumerate(cues)
    )

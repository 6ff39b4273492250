"""What a user typed into one of Claude Code's dialogs, which its transcript saves as the result of a tool."""

from quoth.readers.fields import Json, mapping, objects, spoken_text, string

_REFUSED = ("The user doesn't want to proceed with this tool use", "Permission for this tool use was denied")
_REASON = "the user said:\n"
_NO_REASON = "The user wants to clarify these questions"  # a button's words, in the place of a reason
_ADVICE = "\n\nNote: The user's next message"
_ANSWERED = ("User has answered your questions", "Your questions have been answered")


def typed_into_tools(line: Json) -> list[tuple[str, str]]:
    """Roles and words. An answer comes after its question, without which "the second one" would mean nothing."""
    said = []
    result = mapping(line.get("toolUseResult"))
    for block in objects(mapping(line.get("message")).get("content")):
        if block.get("type") != "tool_result":
            continue
        text = spoken_text(block.get("content"))
        if block.get("is_error") and text.startswith(_REFUSED):
            said += _reason(text)
        elif text.startswith(_ANSWERED) or "questions" in result:
            said += _answers(result)
    return said


def _reason(refusal: str) -> list[tuple[str, str]]:
    reason = refusal.partition(_REASON)[2].partition(_ADVICE)[0].strip()
    return [("user", reason)] if reason and not reason.startswith(_NO_REASON) else []


def _answers(result: Json) -> list[tuple[str, str]]:
    said = []
    for question, answer in mapping(result.get("answers")).items():
        notes = mapping(mapping(result.get("annotations")).get(question)).get("notes")
        parts = dict.fromkeys([spoken_text(answer), string(notes)])
        if words := "\n".join(parts).strip():
            said += [("assistant", question), ("user", words)]
    return said

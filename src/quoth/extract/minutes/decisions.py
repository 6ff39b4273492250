"""What is agreed and what is disputed: proposals and opinions, with the yes or no that each gets."""

import re

from quoth.extract.minutes.moves import Move
from quoth.extract.minutes.points import Dispute, Kind, Point, Table
from quoth.extract.minutes.references import lines_of, spelt_out
from quoth.extract.minutes.topics import differ_in_value, overlap, share_a_kind_of_value, topic_words

_NORMATIVE = re.compile(
    r"\b(?:should|ought|must|better|best|prefer|rather|way to go|the right|needs? to|have to|I would|vote)\b", re.I
)
_CONCLUDES = re.compile(
    r"\blet's (?:go with|go for|stick|settle on|say)\b|^(?:\w+, )?then\b|\bthen\W*$|in that case", re.I
)
_REFUSES = re.compile(r"(?:not|drop|skip|forget|scrap|cancel|call off|abandon|shelve|hold off)\b", re.I)
_RULES_OUT = re.compile(r"we (?:cannot|(?:are|will) (?:not|no longer))\b(?!.* (?:without|until|unless) )", re.I)
_SPEAKS_OF_DISCORD = re.compile(r"agree|settle|split|resolve|consensus|circles", re.I)
_POINTS_BACK = re.compile(r"\b(?:that|it|this|too)\b", re.I)


class Decisions:
    def __init__(self, table: Table) -> None:
        self._table = table

    def assent(self, move: Move) -> None:
        point = self._assented_to(move)
        if point is None:
            return
        point.objectors.discard(move.speaker)
        if point.dispute and not point.dispute.settled:
            if not self._concedes(move, point):
                return
            point.dispute.settled = True
            for side in point.dispute.sides:
                if side.speaker == move.speaker:
                    side.state = "dropped"
        if not point.objectors and self._can_be_agreed(point, move):
            point.cite(move.line)
            self._agree(point, 0.9 if move.stance == "agree" else 0.8 if move.stance == "yes" else 0.65, move)

    def dissent(self, move: Move) -> Point | None:
        """The point that this move speaks against, now refused."""
        named = self._table.closest(move.line.words, 0.6, "proposal", "opinion")
        if (
            named
            and named.state == "agreed"
            and len(named.words) > 1
            and _RULES_OUT.match(move.body)
            and not _is_negative(named)
        ):
            self._refuse(named, move)
            return None
        floor = self._table.floor(move)
        point = next((point for point in floor if point.kind in ("proposal", "opinion") or point.dispute), None)
        if point is None and not any(point.kind in ("question", "task") for point in floor):
            waiting = (point for point in self._table.latest("proposal") if point.state == "open")
            point = next((point for point in waiting if point.is_near(move, 4) and point.speaker != move.speaker), None)
        if point is None or (floor and floor[0].kind == "question"):
            return None
        related = point.move.line.words & move.line.words or _POINTS_BACK.search(move.body)
        if move.stance == "doubt" and point.state == "agreed" and not related:
            return None
        self._refuse(point, move)
        return point

    def put(self, move: Move, against: Point | None) -> None:
        """A proposal, an announced decision or an opinion."""
        kind: Kind = "opinion" if move.act == "opine" else "proposal"
        if (
            kind == "proposal"
            and _REFUSES.match(move.phrase.text)
            and self._refuses_a_proposal(Point(kind, move, move.phrase))
        ):
            return
        phrase, earlier = spelt_out(move, self._table)
        point = Point(kind, move, phrase, leans_on=lines_of(earlier))
        if (same := self._same_as(point)) and same is not against:
            self._repeat(same, point)
            return
        rival = against or self._rival_of(point)
        self._table.add(point)
        if rival:
            self.oppose(rival, point)
        if move.act == "decide" or (move.act == "propose" and self._concludes(point)):
            self._agree(point, 0.9 if move.act == "decide" else 0.7, move)

    def oppose(self, earlier: Point, point: Point) -> None:
        if earlier.state == "open":
            self._refuse(earlier, point.move)
        if earlier.dispute is None or earlier.dispute.settled:
            earlier.dispute = Dispute([earlier])
            self._table.disputes.append(earlier.dispute)
        point.dispute = earlier.dispute
        point.dispute.sides.append(point)

    def park(self, move: Move) -> None:
        disputes = [dispute for dispute in self._table.disputes[:-6:-1] if not dispute.settled]
        named = (dispute for dispute in disputes if any(side.words & move.line.words for side in dispute.sides[:6]))
        near = (dispute for dispute in disputes if dispute.sides[-1].is_near(move, 3))
        if dispute := next(named, None) or next(near, None) or self._unmarked_dispute(move):
            dispute.parked_by = move
        for point in self._table.latest("proposal", "opinion"):
            if point.state == "open" and point.is_near(move, 2):
                point.state = "refused"
        self._table.add(Point("remark", move, move.phrase))

    def _unmarked_dispute(self, move: Move) -> Dispute | None:
        """If a matter is parked just after two people gave their views, those views differed."""
        views = [point for point in self._table.latest("proposal", "opinion") if point.is_near(move, 4)]
        if _SPEAKS_OF_DISCORD.search(move.line.text):
            views += [point for point in self._table.latest("remark") if point.is_near(move, 1) and point.words][:1]
        views = [view for view in views if view.state != "agreed" and view.dispute is None]
        earlier = next((view for view in views if view.speaker != views[0].speaker), None)
        if earlier:
            self.oppose(*sorted((earlier, views[0]), key=lambda view: view.move.line.index))
        return earlier.dispute if earlier else None

    def _assented_to(self, move: Move) -> Point | None:
        floor = self._table.floor(move)
        views = [point for point in floor if point.kind in ("proposal", "opinion") and point.state != "dropped"]
        if floor and floor[0].kind == "question" and move.stance != "agree":
            return None
        if views:
            return max(views, key=lambda point: (overlap(move.line.words, point.words), point.kind == "proposal"))
        if any(point.move.dissents or point.move.act == "park" or point.dispute for point in floor):
            return next((point for point in floor if point.dispute), None)
        if move.stance == "agree" and move.act != "propose":  # "Sounds good" can come after a question and its answer
            waiting = (point for point in self._table.latest("proposal") if point.speaker != move.speaker)
            point = next(waiting, None)
            return point if point and point.is_near(move, 6) else None
        return None

    @staticmethod
    def _concedes(move: Move, point: Point) -> bool:
        """The other side can end a dispute by giving way. An onlooker can only back a proposal that nobody opposes."""
        assert point.dispute
        if any(side.speaker == move.speaker for side in point.dispute.sides):
            return move.stance != "nod" or not move.body
        return point.kind == "proposal" and not point.objectors and move.stance != "nod"

    @staticmethod
    def _can_be_agreed(point: Point, move: Move) -> bool:
        if point.kind == "proposal":
            return move.stance == "agree" or point.move.act != "need"
        return point.kind == "opinion" and move.stance != "nod" and bool(_NORMATIVE.search(point.move.body))

    def _refuse(self, point: Point, move: Move) -> None:
        point.state = "refused"
        point.objectors.add(move.speaker)
        point.last_round = move.line.round
        for earlier in point.overturned:
            earlier.state = "agreed"
        point.overturned.clear()

    def _refuses_a_proposal(self, point: Point) -> bool:
        """ "Let's not do that" turns a proposal down, and is no proposal itself."""
        for earlier in self._table.latest("proposal", "opinion"):
            is_meant = overlap(point.words, earlier.words) >= 0.5 or not point.words - topic_words("drop skip forget")
            if is_meant and earlier.state != "agreed" and earlier.is_near(point.move, 4):
                if _REFUSES.match(earlier.phrase.text):
                    return False
                self._refuse(earlier, point.move)
                self._table.add(Point("remark", point.move, point.phrase))
                return True
        return False

    def _same_as(self, point: Point) -> Point | None:
        """An earlier point that this one only says again."""
        for earlier in self._table.latest("proposal", "opinion"):
            new_words = point.words - earlier.words
            least = 0.5 if point.move.recaps else 0.75
            if (
                overlap(point.words, earlier.words) >= least
                and (point.move.recaps or len(new_words) <= len(point.words) // 3)
                and not differ_in_value(point.phrase.text, earlier.phrase.text)
                and _is_negative(point) == _is_negative(earlier)
            ):
                return earlier
        return None

    def _repeat(self, earlier: Point, point: Point) -> None:
        move = point.move
        earlier.objectors.discard(move.speaker)
        earlier.cite(move.line)
        seconds = move.speaker != earlier.speaker and not earlier.objectors and move.act != "opine"
        if len(point.words) > len(earlier.words) and not move.recaps:
            earlier.phrase, earlier.voice = point.phrase, move
        if earlier.state == "agreed" or move.act == "decide" or seconds or self._concludes(point):
            self._agree(earlier, 0.85, move)
        elif earlier.objectors:  # pressing a refused point keeps it in dispute
            self._table.add(point)
            self.oppose(earlier, point)

    def _rival_of(self, point: Point) -> Point | None:
        move = point.move
        for earlier in self._table.latest("proposal", "opinion"):
            if not earlier.is_near(move, 3):
                break
            if earlier.speaker == move.speaker:
                if move.changes and earlier.state != "agreed" and self._displaces(point, earlier):
                    earlier.state = "dropped"
            elif earlier.state != "agreed" and not (move.assents and not move.contrasts):
                both_judge = all(
                    _NORMATIVE.search(side.move.body) or side.kind == "proposal" for side in (point, earlier)
                )
                denies = (
                    both_judge
                    and point.kind == earlier.kind == "opinion"
                    and _is_negative(point) != _is_negative(earlier)
                )
                if ((move.contrasts or denies) and earlier.is_near(move, 1)) or (
                    both_judge and _compete(point, earlier)
                ):
                    return earlier
        return None

    def _concludes(self, point: Point) -> bool:
        """ "Okay, let's go with B then" closes a discussion, and needs no answer."""
        move = point.move
        if move.act != "propose" or move.asks or not move.body.lower().startswith(("let's", "we will")):
            return False
        return bool(self._table.floor(move)) and (move.assents or bool(_CONCLUDES.search(move.line.text)))

    def _agree(self, point: Point, confidence: float, move: Move) -> None:
        if point.state == "agreed":
            point.confidence = min(max(point.confidence, confidence) + 0.02, 0.98)
            return
        point.state, point.confidence = "agreed", confidence
        point.objectors.clear()
        for dispute in self._table.disputes[-6:]:
            if dispute is point.dispute or any(overlap(point.words, side.words) >= 0.5 for side in dispute.sides[:6]):
                dispute.settled = True
        self._overturn(point)

    def _overturn(self, point: Point) -> None:
        standing = [other for other in self._table.latest("proposal", "opinion") if other.state == "agreed"]
        standing = [other for other in standing if other.move.line.index < point.move.line.index]
        if _REFUSES.match(point.phrase.text):
            standing += [task for task in self._table.latest("task") if task.state == "agreed"]
        displaced = (other for other in standing if self._displaces(point, other))
        if earlier := max(displaced, key=lambda other: overlap(point.words, other.words), default=None):
            earlier.state = "dropped"
            point.overturned.append(earlier)

    def _displaces(self, point: Point, earlier: Point) -> bool:
        text, earlier_text = point.phrase.text, earlier.phrase.text
        if differ_in_value(text, earlier_text):
            return True
        if _REFUSES.match(text):
            return overlap(point.words, earlier.words) >= 0.5
        if not point.move.changes:  # "You're right. Let's charge ten" only makes the conceded point exact
            just_conceded = earlier.kind == "opinion" and earlier.last_round == point.move.line.round
            return just_conceded and bool(point.words & earlier.words)
        between = self._table.between(earlier.move, point.move)
        return (
            bool(point.words & earlier.words)
            or (share_a_kind_of_value(text, earlier_text) and len(point.words) <= 2)
            or any(remark.move.line.words & topic_words(earlier_text) for remark in between)
            or (point.move.reconsiders and "also" not in point.move.body and earlier.is_near(point.move, 1))
        )


def _is_negative(point: Point) -> bool:
    return bool(re.search(r"\b(?:not|never|no)\b", point.phrase.text) or _REFUSES.match(point.phrase.text))


def _compete(point: Point, earlier: Point) -> bool:
    texts = point.phrase.text, earlier.phrase.text
    if differ_in_value(*texts):
        return True
    return "opinion" in (point.kind, earlier.kind) and bool(point.words & earlier.words)

"""Trains the weights of the built-in minute taker.

    python training/minutes.py --data ami_train.json.gz              # writes the weights
    python training/minutes.py --data ami_train.json.gz --validate   # cross-validates, and writes nothing

Two models are made. What a line does is learned from the model-labelled lines in training/meetings/acts. Which lines
of long speech belong in the minutes is learned from the AMI Meeting Corpus (CC BY 4.0), given as a gzipped JSON list
of meetings, each with `meeting`, `utterances` (`id`, `speaker`, `text`), and `actions`, `decisions` and `abstract`
(items whose `evidence` lists utterance ids). Those meetings are all about one product, so the model-written lines in
training/meetings/spoken_tasks.txt add tasks from other walks of life.
"""

import argparse
import gzip
import json
import random
from collections import Counter
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, StratifiedKFold
from sklearn.neural_network import MLPClassifier

from quoth.encoder import onnx_encoder
from quoth.encoder.vectors import unit
from quoth.extract.minutes import salience
from quoth.extract.minutes.lines import Line, read_lines
from quoth.extract.minutes.model import BUCKETS, DIMENSIONS, Features, Forest, LinearHead, Network, features_of
from quoth.extract.minutes.moves import Move, read_move
from quoth.extract.minutes.people import People
from quoth.records.extraction import Sentence, Turn
from quoth.text.sentences import passages

ACTS = Path(__file__).parent / "meetings" / "acts"
SPOKEN_TASKS = ACTS.with_name("spoken_tasks.txt")
WEIGHTS = Path(__file__).parents[1] / "src" / "quoth" / "extract" / "minutes" / "weights.npz"
PARTS = ("actions", "decisions", "abstract")  # the abstract's lines only help to find the other two
FOLDS = 5
NETWORKS = 10
TREES, DEPTH = 200, 3
NEAR, ALIKE = 3, 0.5  # lines, and a cosine
NO_TASKS = ("say", "chat", "opine", "ask", "learn")
PLANTED = 4  # lines in each meeting


@dataclass
class Meeting:
    series: str  # one group's four meetings share their words, so they stay in one fold
    moves: list[Move]
    items: dict[str, list[set[int]]]  # the turns that each item of the minutes cites
    decided: np.ndarray  # the vectors of the decisions as the minutes word them

    def __post_init__(self):
        cited = [set().union(*self.items[part]) for part in PARTS]
        self.labels = np.array([[move.line.turn in turns for turns in cited] for move in self.moves])
        self.leads = salience.can_lead(self.moves) > 0
        self.lines = [move.line for move in self.moves]


Written = list[tuple[Line, bool]]  # with whether it is a task
Scored = tuple[Meeting, np.ndarray]


def as_turn(speaker: str, text: str) -> Turn:
    spans = passages(text, "user")
    vectors = onnx_encoder().encode([text[start:end] for start, end, _ in spans]) if spans else []
    sentences = [Sentence(*span, vector) for span, vector in zip(spans, vectors, strict=True)]
    return Turn(role="user", speaker=speaker, content=text, sentences=sentences)


def as_line(text: str) -> Line:
    return max(read_lines([as_turn("Sam", text)]), key=lambda line: len(line.text))


def read_acts() -> tuple[list[Line], np.ndarray]:
    rows = [(path.stem, text) for path in sorted(ACTS.glob("*.txt")) for text in path.read_text().splitlines()]
    return [as_line(text) for _, text in rows], np.array([act for act, _ in rows])


def read_written(lines: list[Line], acts: np.ndarray) -> Written:
    tasks = [(as_line(text), True) for text in SPOKEN_TASKS.read_text().splitlines()]
    return tasks + [(line, False) for line, act in zip(lines, acts, strict=True) if act in NO_TASKS]


def read_meetings(path: Path) -> list[Meeting]:
    meetings = []
    for row in json.loads(gzip.decompress(path.read_bytes())):
        turns = [as_turn(f"Speaker {said['speaker']}", said["text"]) for said in row["utterances"]]
        people = People(turn.speaker for turn in turns)
        turn_of = {said["id"]: number for number, said in enumerate(row["utterances"])}
        items = {
            part: [{turn_of[id_] for id_ in item["evidence"]} for item in row.get(part, []) if item["evidence"]]
            for part in PARTS
        }
        decided = [onnx_encoder().encode([item["text"]]) for item in row.get("decisions", [])]
        moves = [read_move(line, people) for line in read_lines(turns)]
        meetings.append(Meeting(row["meeting"][:-1], moves, items, np.reshape(decided, (-1, DIMENSIONS))))
    return meetings


def matrix(features: Features) -> sparse.csr_matrix:
    sizes = np.array([len(grams) for grams in features.grams])
    cells = np.repeat(sizes**-0.5, sizes), np.concatenate(features.grams), np.r_[0, sizes.cumsum()]
    return sparse.hstack([sparse.csr_matrix(cells, shape=(len(sizes), BUCKETS)), features.vectors], format="csr")


def as_head(models: list[LogisticRegression]) -> LinearHead:
    weights = np.vstack([model.coef_ for model in models]).T
    return LinearHead(weights[:BUCKETS], weights[BUCKETS:], np.concatenate([model.intercept_ for model in models]))


def fit_acts(lines: list[Line], acts: np.ndarray, centre: np.ndarray) -> LinearHead:
    """Each line is also seen without its vector, as it would be with another encoder."""
    features = features_of(lines, centre)
    rows = sparse.vstack([matrix(features), matrix(Features(features.grams, features.vectors * 0))])
    weights = np.repeat([1, 0.2], len(lines))
    return as_head([LogisticRegression(C=12, max_iter=500).fit(rows, np.tile(acts, 2), sample_weight=weights)])


def with_looser_labels(meeting: Meeting) -> np.ndarray:
    """The minutes cite few of the lines that a decision is made in. Those near them, and those like it, teach too."""
    is_near = np.convolve(meeting.labels[:, salience.DECISION], np.ones(2 * NEAR + 1), "same") > 0
    vectors = np.array([np.zeros(DIMENSIONS) if line.vector is None else line.vector for line in meeting.lines])
    mean = vectors[meeting.leads].mean(axis=0)
    likeness = unit(vectors - mean) @ unit(meeting.decided - mean).T
    return np.c_[meeting.labels, is_near, (likeness > ALIKE).any(axis=1)]


def fit_salience(meetings: list[Meeting], written: Written, centre: np.ndarray) -> LinearHead:
    rows = sparse.vstack([matrix(features_of(meeting.lines, centre))[meeting.leads] for meeting in meetings])
    labels = np.vstack([with_looser_labels(meeting)[meeting.leads] for meeting in meetings])
    models = [LogisticRegression(C=2, max_iter=300).fit(rows, column) for column in labels.T]
    return as_head([*models, fit_task_wording(rows, labels[:, salience.TASK], written, centre)])


def fit_task_wording(
    rows: sparse.csr_matrix, is_task: np.ndarray, written: Written, centre: np.ndarray
) -> LogisticRegression:
    """By the words alone, since a line's vector tells more of its topic than of whether it hands out work."""
    lines, are_tasks = zip(*written, strict=True)
    words = sparse.vstack([rows, matrix(features_of(lines, centre))], format="csr")
    words.data[words.indices >= BUCKETS] = 0
    words.eliminate_zeros()
    weights = np.repeat([1, 2], [len(is_task), len(lines)])
    return LogisticRegression(C=8, max_iter=300).fit(words, np.r_[is_task, are_tasks], sample_weight=weights)


def folds(meetings: list[Meeting]):
    return GroupKFold(FOLDS).split(meetings, groups=[meeting.series for meeting in meetings])


def planted(meeting: Meeting, written: Written, chance: random.Random) -> Meeting:
    """With written lines put in at random, or a model would look for tasks only at the end and in AMI's words."""
    lines, tasks = list(meeting.lines), []
    for turn, (line, is_task) in enumerate(chance.sample(written, PLANTED), start=lines[-1].turn + 1):
        at = chance.randrange(len(lines))
        lines.insert(at, replace(line, turn=turn, speaker=lines[at].speaker))
        tasks += [{turn}] * is_task
    people = People(line.speaker for line in lines)
    moves = [read_move(replace(line, index=index), people) for index, line in enumerate(lines)]
    return replace(meeting, moves=moves, items=meeting.items | {"actions": meeting.items["actions"] + tasks})


def unseen_rows(meetings: list[Meeting], written: Written, centre: np.ndarray) -> tuple[list[Scored], list[Scored]]:
    """The network's inputs, from heads that never saw the lines: for each meeting as it was, and as planted."""
    plain, mixed, chance = {}, {}, random.Random(0)
    for fold, (seen, unseen) in enumerate(folds(meetings)):
        taught = [line for n, line in enumerate(written) if n % FOLDS != fold]
        head = fit_salience([meetings[at] for at in seen], taught, centre)
        for at in unseen:
            for found, each in ((plain, meetings[at]), (mixed, planted(meetings[at], written[fold::FOLDS], chance))):
                found[at] = each, salience.in_context(each.moves, features_of(each.lines, centre), head)
    return [plain[at] for at in sorted(plain)], [mixed[at] for at in sorted(mixed)]


def fit_judges(scored: list[Scored]) -> tuple[Network, Forest]:
    rows = np.vstack([rows[meeting.leads] for meeting, rows in scored])
    labels = np.vstack([meeting.labels[meeting.leads] for meeting, _ in scored])
    return fit_network(rows, labels), Forest(
        *map(np.array, zip(*(fit_trees(rows, part) for part in labels.T), strict=True))
    )


def fit_trees(rows: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One output's columns, cuts and leaves. A branch that stops early is filled out with copies of its leaf."""
    shape = {"max_iter": TREES, "max_depth": DEPTH, "min_samples_leaf": 60, "max_features": 0.3, "max_bins": 31}
    booster = HistGradientBoostingClassifier(
        learning_rate=0.04, l2_regularization=20, early_stopping=False, random_state=0, **shape
    ).fit(rows, labels)
    full, inner = [], 2**DEPTH - 1
    for (tree,) in booster._predictors:
        places = [0]
        for at in range(inner):
            node = tree.nodes[places[at]]
            places += [places[at]] * 2 if node["is_leaf"] else [node["left"], node["right"]]
        full.append(tree.nodes[places])
    nodes = np.array(full)
    leaves = nodes["value"][:, inner:] + booster._baseline_prediction.item() / TREES
    parts = nodes["feature_idx"][:, :inner], nodes["num_threshold"][:, :inner], leaves
    # scikit-learn keeps its trees private, so the copy is checked against them.
    assert np.allclose(
        Forest(*(part[None] for part in parts)).chances(rows), booster.predict_proba(rows)[:, 1:], atol=1e-4
    )
    return parts


def fit_network(rows: np.ndarray, labels: np.ndarray) -> Network:
    """Several small networks, averaged into one, with the scaling of their inputs folded in."""
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 0.05
    scaled, nets = (rows - mean) / spread, []
    for seed in range(NETWORKS):
        net = MLPClassifier(
            (24,), alpha=0.15, batch_size=256, learning_rate_init=0.003, random_state=np.random.RandomState(seed)
        )
        for _ in range(8):
            net.partial_fit(scaled, labels, classes=range(len(PARTS)))
        nets.append(net)
    inner = np.hstack([net.coefs_[0] for net in nets]) / spread[:, None]
    inner_bias = np.concatenate([net.intercepts_[0] for net in nets]) - mean @ inner
    outer = np.vstack([net.coefs_[1] for net in nets]) / NETWORKS
    return Network(inner, inner_bias, outer, np.mean([net.intercepts_[1] for net in nets], axis=0))


def unseen_chances(plain: list[Scored], mixed: list[Scored]) -> list[np.ndarray]:
    chances, (meetings, inputs) = {}, zip(*plain, strict=True)
    for seen, unseen in folds(meetings):
        judges = fit_judges([mixed[at] for at in seen])
        chances |= {at: salience.judged(inputs[at], *judges) * meetings[at].leads[:, None] for at in unseen}
    return [chances[at] for at in range(len(meetings))]


def item_f1(meetings: list[Meeting], chances: list[np.ndarray], column: int, centre: np.ndarray) -> float:
    """Highlights are matched one to one with the items of the minutes, by the turns that both cite."""
    counts = Counter()
    for meeting, rows in zip(meetings, chances, strict=True):
        unmatched = list(meeting.items[PARTS[column]])
        topics = salience.topics_of(meeting.moves, features_of(meeting.lines, centre))
        found = salience.highlights(meeting.moves, rows[:, column], topics, salience.CHOOSING[column])
        counts["listed"] += len(unmatched) + len(found)
        for highlight in found:
            cited = {line.turn for line in (highlight.move.line, *highlight.support)}
            if match := next((turns for turns in unmatched if turns & cited), None):
                unmatched.remove(match)
                counts["matched"] += 1
    return 2 * counts["matched"] / counts["listed"]


def validate(lines: list[Line], acts: np.ndarray, meetings: list[Meeting], centre: np.ndarray) -> None:
    right = 0
    for seen, unseen in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(acts, acts):
        head = fit_acts([lines[at] for at in seen], acts[seen], centre)
        guesses = head.scores(features_of([lines[at] for at in unseen], centre)).argmax(axis=1)
        right += (np.unique(acts)[guesses] == acts[unseen]).sum()
    print(f"acts: accuracy {right / len(acts):.3f}")
    chances = unseen_chances(*unseen_rows(meetings, read_written(lines, acts), centre))
    for column in salience.CHOOSING:
        print(f"{PARTS[column]}: F1 {item_f1(meetings, chances, column, centre):.3f}")


def train(lines: list[Line], acts: np.ndarray, meetings: list[Meeting], centre: np.ndarray) -> None:
    written = read_written(lines, acts)
    network, forest = fit_judges(unseen_rows(meetings, written, centre)[1])
    parts = {
        "acts": fit_acts(lines, acts, centre),
        "salience": fit_salience(meetings, written, centre),
        "network": network,
        "forest": forest,
    }
    arrays = {
        f"{name}.{key}": value.astype(np.float32 if name == "forest" else np.float16)
        for name, part in parts.items()
        for key, value in asdict(part).items()
    }
    np.savez_compressed(WEIGHTS, centre=centre, act_names=np.unique(acts), **arrays)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the AMI training meetings")
    parser.add_argument("--validate", action="store_true")
    args = parser.parse_args()
    lines, acts = read_acts()
    centre = np.mean([line.vector for line in lines], axis=0)
    (validate if args.validate else train)(lines, acts, read_meetings(args.data), centre)


if __name__ == "__main__":
    main()

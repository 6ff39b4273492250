"""How many rare terms whisper-tiny gets right in Piper's speech, with and without a vocabulary.

    pip install torch transformers piper-tts scipy
    python benchmarks/speech.py

The vocabulary holds the terms and no mishearings, so nothing is learned from the clips that are scored.
"""

import argparse
import json
import re
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig
from scipy.signal import resample_poly
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from quoth.records import Word
from quoth.vocabulary import correct_transcript, whisper_prompt

VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
MODEL = "openai/whisper-tiny"
RATE = 16_000
# Each rare term stands in brackets.
SENTENCES = """We deploy [Quorvex] on Monday.
Please send the invoice to [Tanvirsky] today.
The [Belmora] contract ends in June.
I moved the cluster to [Kubernetes] last week.
Ask [Oluwaseun] about the budget.
Our dashboards run on [Grafana] now.
The doctor put me on [sertraline] in the spring.
She works at [Norvatek] as a designer.
We keep the notes in [Logseq] these days.
The new office is in [Zaltbommel] by the river.
Tell [Anneliese] that the build is green.
I booked a table at [Marzetto] for eight.
The logs go to [Clickhouse] every night.
My manager is [Thandiwe] from the sales team.
We should renew the [Pellamy] licence.
The tests use [Pydantic] for the settings.
He is meeting [Dravenko] after lunch.
The [Velorum] release slipped by a week.
I take [metformin] with breakfast.
Our bank is called [Finvara] and it is small.
Send the draft to [Radoslav] before noon.
The robot is named [Tessarin] for some reason.
We replaced the queue with [Redpanda] in May.
The shipment from [Halvorsen] came early.
I write the front end in [Svelte] at work.
Call [Ifeoma] when you land.
The [Brindlewick] project needs two more people.
We host the site on [Vercel] for free.
My cat is called [Mirabou] and she is ten.
The report cites [Okonkwo] twice.""".splitlines()


def clips(sentences):
    hf_hub_download("rhasspy/piper-voices", f"{VOICE}.json")
    voice = PiperVoice.load(hf_hub_download("rhasspy/piper-voices", VOICE))
    steady = SynthesisConfig(noise_scale=0, noise_w_scale=0)  # the same audio on every run
    for sentence in sentences:
        audio = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(sentence, steady)])
        yield resample_poly(audio, RATE, voice.config.sample_rate)


def transcribe(sentences, prompt):
    processor, model = WhisperProcessor.from_pretrained(MODEL), WhisperForConditionalGeneration.from_pretrained(MODEL)
    prompts = {"plain": None, "prompted": processor.get_prompt_ids(prompt, return_tensors="pt")}
    heard = {name: [] for name in prompts}
    for clip in clips(sentences):
        features = processor(clip, sampling_rate=RATE, return_tensors="pt").input_features
        for name, ids in prompts.items():
            tokens = model.generate(features, prompt_ids=ids, language="en", max_new_tokens=40)
            heard[name].append(processor.decode(tokens[0], skip_special_tokens=True).strip())
    return heard


def words_of(text):
    return re.findall(r"\w+", text.lower())


def score(transcripts, sentences, terms):
    heard = [words_of(transcript) for transcript in transcripts]
    others = [[word for word in words_of(s) if word != term.lower()] for s, term in zip(sentences, terms, strict=True)]
    right = sum(word in words for wanted, words in zip(others, heard, strict=True) for word in wanted)
    return {
        "rare_terms": f"{sum(term.lower() in words for term, words in zip(terms, heard, strict=True))}/{len(terms)}",
        "other_words": f"{right}/{sum(map(len, others))}",
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--transcripts", type=Path, help="a file to keep the transcripts in, and to reuse them from")
    kept = parser.parse_args().transcripts
    terms = [re.search(r"\[(.+)\]", sentence)[1] for sentence in SENTENCES]
    sentences = [re.sub(r"[\[\]]", "", sentence) for sentence in SENTENCES]
    words = [Word(word=term, kind="name", count=1, misheard_as=[]) for term in terms]
    heard = json.loads(kept.read_text()) if kept and kept.exists() else transcribe(sentences, whisper_prompt(words))
    if kept:
        kept.write_text(json.dumps(heard))
    heard |= {
        f"{name}, corrected": [correct_transcript(text, words) for text in texts] for name, texts in heard.items()
    }
    print(json.dumps({name: score(texts, sentences, terms) for name, texts in heard.items()}, indent=2))


if __name__ == "__main__":
    main()

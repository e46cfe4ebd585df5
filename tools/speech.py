"""Real speech from Debian's packages, with the phones that `pocketsphinx` finds in it.

Everything is fetched into the cache folder at the first use, and none of it is ours to commit.
"""

import gzip
import importlib
import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import platformdirs
import soundfile
from scipy import signal

from tools import bootstrap
from vrcanvas.kernels import Array

FOLDER = platformdirs.user_cache_path("vrcanvas") / "speech"
RATE = 16000  # that pocketsphinx's model hears
FRAME, FRAME_START = 0.01, 0.008  # seconds; its frames are 25.6 ms long, and begin every 10
PROMPT_SECONDS = 240  # that are taken of each of Asterisk's voices
PROMPTS = {
    "en": "en_US_f_Allison",
    "es": "es_MX_f_Allison",
    "it": "it_IT_m_Carlo",
    "ru": "ru_RU_f_IvrvoiceRU",
    "fr": "fr_CA_f_June",
}
FITTED, HELD_OUT = ("en", "es", "it", "ru", "codec2"), ("sphinx", "fr")
_CODEC2 = ("wav/all.wav", "wav/vk5qi.wav", "raw/speech_orig_16k.wav", "wav/big_dog.wav")
# The model knows only English, so other languages' sounds are given its nearest phones.
_NEAREST = {
    "AA": "aɑɐ", "AH": "ʌə", "EH": "eɛ", "IY": "i", "IH": "ɪɨ", "OW": "o", "AO": "ɔɵ",
    "UW": "uy", "UH": "ʊøœ", "P": "p", "B": "bβ", "M": "m", "F": "f", "V": "v", "T": "t",
    "D": "d", "N": "nɲ", "NG": "ŋ", "L": "lɭʎ", "K": "k", "G": "ɡgɣ", "HH": "xhʁ", "R": "rɾ",
    "S": "sθ", "Z": "z", "SH": "ʃɕ", "ZH": "ʒʑ", "DH": "ð", "Y": "jʝ", "W": "wɥ",
}  # fmt: skip
_PHONE_OF = {letter: phone for phone, letters in _NEAREST.items() for letter in letters}


class Phone(NamedTuple):
    """One sound of speech, in ARPAbet, and its seconds."""

    name: str
    start: float
    end: float


class Utterance(NamedTuple):
    """Some speech at RATE, and its phones."""

    samples: Array
    phones: list[Phone]


def can_be_had() -> bool:
    """It takes Debian's tools, and espeak-ng to spell other languages."""
    return bootstrap.can_install() or all(map(shutil.which, ("apt-get", "espeak-ng")))


def _fetch() -> None:
    if not shutil.which("espeak-ng"):
        bootstrap.install(["espeak-ng"])
    if not (FOLDER / "site").exists():
        pip = (sys.executable, "-m", "pip", "install", "-q", "--target", FOLDER / "site")
        bootstrap.run(*pip, "pocketsphinx==5.1.1")
    if not (FOLDER / "usr").exists():
        voices = [
            f"asterisk-core-sounds-{tongue}{end}" for tongue in PROMPTS for end in ("", "-wav")
        ]
        packages = ["pocketsphinx-testdata", "codec2-examples", *voices]
        subprocess.run(["apt-get", "download", "-qq", *packages], cwd=FOLDER, check=True)
        for package in FOLDER.glob("*.deb"):
            bootstrap.run("dpkg", "-x", package, FOLDER)
            package.unlink()


def _read(path: Path) -> Array:
    if path.suffix == ".raw":
        return np.fromfile(path, "<i2") / 32768
    samples, rate = soundfile.read(path)
    return signal.resample_poly(samples, RATE, rate)


def _scripts(group: str) -> Iterator[tuple[Path, str]]:
    """Each file with its words, or with none if they are to be recognised."""
    share = FOLDER / "usr/share"
    if group == "codec2":
        yield from ((share / "codec2" / name, "") for name in _CODEC2)
    elif group == "sphinx":
        data = share / "pocketsphinx/test/data"
        for listing in (data / "librivox/transcription", data / "cards/cards.transcription"):
            for words, name in re.findall(r"<s>(.*)</s> \((.*)\)", listing.read_text()):
                yield listing.with_name(f"{name}.wav"), words
        yield from ((path, "") for path in sorted(data.rglob("*.raw")))
    else:
        listing = share / f"doc/asterisk-core-sounds-{group}/core-sounds-{group}.txt.gz"
        text, seconds = gzip.decompress(listing.read_bytes()).decode(errors="replace"), 0.0
        lines = re.findall(r"^([\w-]+): ([^\d\[(<*#\n]{20,160})$", text, re.MULTILINE)
        for index in np.random.default_rng(0).permutation(len(lines)):
            path = share / "asterisk/sounds" / PROMPTS[group] / f"{lines[index][0]}.wav"
            if path.exists() and seconds < PROMPT_SECONDS:
                seconds += soundfile.info(path).duration
                yield path, lines[index][1]


def _spelt(decoder: Any, words: str, language: str) -> str:
    """Words that the decoder knows, which sound like these."""
    command = ["espeak-ng", "-q", "--ipa", "-v", language]
    spoken = subprocess.run(command, input=words, capture_output=True, text=True, check=True).stdout
    names = []
    for word in re.sub(r"\(.*?\)", "", spoken).split():
        phones = [_PHONE_OF[letter] for letter in word if letter in _PHONE_OF]
        if phones:
            names.append("_" + "_".join(phones).lower())
            if decoder.lookup_word(names[-1]) is None:
                decoder.add_word(names[-1], " ".join(phones), False)
    return " ".join(names)


def _decode(decoder: Any, samples: Array) -> None:
    decoder.start_utt()
    decoder.process_raw((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes(), full_utt=True)
    decoder.end_utt()


def _aligned(group: str) -> dict[str, list[Phone]]:
    """By each file's path. One whose words cannot be aligned is left out."""
    sys.path.append(str(FOLDER / "site"))
    new_decoder = importlib.import_module("pocketsphinx").Decoder
    decoder, found = new_decoder(lm=None, bestpath=False, loglevel="FATAL"), {}
    for path, script in _scripts(group):
        samples, words = _read(path), " ".join(re.findall(r"[a-z']+", script.lower()))
        if not script:
            recogniser = new_decoder(loglevel="FATAL")
            _decode(recogniser, samples)
            words = recogniser.hyp().hypstr
        elif group in PROMPTS and group != "en":
            words = _spelt(decoder, script, group)
        try:
            decoder.set_align_text(words)
            _decode(decoder, samples)
            decoder.set_alignment()
            _decode(decoder, samples)
        except RuntimeError:
            continue
        found[str(path.relative_to(FOLDER))] = [
            Phone(
                phone.name,
                FRAME_START + phone.start * FRAME,
                FRAME_START + (phone.start + phone.duration) * FRAME,
            )
            for phone in decoder.get_alignment().phones()
        ]
    return found


def utterances(group: str) -> list[Utterance]:
    """Of one of the FITTED or the HELD_OUT groups of speakers."""
    labels = FOLDER / f"{group}.json"
    if not labels.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        _fetch()
        labels.write_text(json.dumps(_aligned(group)))
    return [
        Utterance(_read(FOLDER / name), [Phone(*phone) for phone in phones])
        for name, phones in json.loads(labels.read_text()).items()
    ]


def noise(count: int, slope: float, random: np.random.Generator) -> Array:
    """Of unit power, which falls as the frequency to this power: 0 is white, and 1 is pink."""
    size = 1 << (count - 1).bit_length()
    hertz = np.maximum(np.fft.rfftfreq(size, 1 / RATE), 50.0)
    samples = np.fft.irfft(np.fft.rfft(random.normal(size=size)) * hertz ** (-slope / 2))[:count]
    return samples / samples.std()


def speech_level(utterance: Utterance) -> float:
    """The root mean square of all but its pauses."""
    spoken = [
        utterance.samples[int(phone.start * RATE) : int(phone.end * RATE)]
        for phone in utterance.phones
        if phone.name != "SIL"
    ]
    return float(np.concatenate(spoken).std())

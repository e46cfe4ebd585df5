"""Sound files are made here by FFmpeg, which shares no code with the decoder under test."""

import io

import av
import numpy as np
import pytest

from vrcanvas.formats import sound

RATE = 48000


def encoded(channels, layout, container, codec, rate=RATE, settings=None, **options):
    """`channels` is (channels, samples), in FFmpeg's order for the layout."""
    file = io.BytesIO()
    with av.open(file, "w", format=container, options=options) as output:
        stream = output.add_stream(codec, rate, layout=layout, options=settings or {})
        interleaved = np.ascontiguousarray(channels.T, np.float32).reshape(1, -1)
        frame = av.AudioFrame.from_ndarray(interleaved, "flt", layout)
        frame.sample_rate = rate
        output.mux(stream.encode(frame))
        output.mux(stream.encode())
    return file.getvalue()


def variable_mp3(seconds, rate=44100, layout="stereo", loud_first=True, **options):
    """Noise for a second and a quiet tone for the rest, so that frames differ widely in size."""
    wave = 0.1 * np.sin(np.arange(seconds * rate) * 2 * np.pi * 220 / rate)
    if loud_first:
        wave[:rate] = np.random.default_rng(0).uniform(-0.7, 0.7, rate)
    else:
        wave[:rate] = 0
    channels = np.tile(wave, (1 if layout == "mono" else 2, 1))
    quality = {"flags": "+qscale", "global_quality": "236"}
    return encoded(channels, layout, "mp3", "libmp3lame", rate, quality, **options)


@pytest.mark.parametrize(
    ("rate", "layout"), [(44100, "stereo"), (48000, "mono"), (22050, "stereo"), (8000, "mono")]
)
@pytest.mark.parametrize("tag", ["0", "4"])
def test_a_variable_rate_mp3_with_no_xing_header_is_read_to_its_end(rate, layout, tag):
    data = variable_mp3(8, rate, layout, write_xing="0", id3v2_version=tag)
    assert b"Xing" not in data and b"Info" not in data
    heard, heard_rate = sound.samples(data)
    assert heard_rate == rate
    assert 0 <= len(heard) - 8 * rate < 3000  # the encoder's own delay and padding
    tone = heard[2 * rate : 8 * rate, 0] / 32767
    assert tone.std() == pytest.approx(0.1 / np.sqrt(2), rel=0.05)
    assert np.abs(np.diff(tone)).max() < 0.15 * 2 * np.pi * 220 / rate  # no click between blocks


def test_an_mp3_with_a_header_keeps_its_exact_length_and_joined_ones_their_sum():
    data = variable_mp3(3)
    assert len(sound.samples(data)[0]) == 3 * 44100
    assert sound.of_bytes("two", data + data).seconds == pytest.approx(6, abs=0.15)


def test_the_limit_is_on_an_mp3s_true_length(monkeypatch):
    data = variable_mp3(6, loud_first=False, write_xing="0")
    monkeypatch.setattr(sound, "LONGEST", 7)
    assert sound.of_bytes("quiet start", data).seconds == pytest.approx(6, abs=0.1)
    monkeypatch.setattr(sound, "LONGEST", 5)
    with pytest.raises(ValueError, match="longer than an hour"):
        sound.samples(data)


HEARD = {"FL": (1, 0), "FR": (0, 1), "FC": (0.71, 0.71), "BC": (0.71, 0.71), "LFE": (0.5, 0.5)}
HEARD |= {"BL": (0.71, 0), "SL": (0.71, 0), "BR": (0, 0.71), "SR": (0, 0.71)}
USUAL = ("3.0", "quad", "5.0", "5.1", "6.1", "7.1")
MASKED = ("2.1", "3.1", "4.0", "5.1(side)", "6.0")


def tones(layout):
    """A pitch of its own on each channel, low enough for an effects channel to keep."""
    names = [channel.name for channel in av.AudioLayout(layout).channels]
    pitches = 40 + 10 * np.arange(len(names))
    return names, pitches, 0.1 * np.sin(2 * np.pi * np.outer(pitches, np.arange(RATE)) / RATE)


def assert_each_is_heard_in_its_place(data, names, pitches):
    heard, _ = sound.samples(data)
    levels = np.abs(np.fft.rfft(heard[:RATE] / 32767, RATE, axis=0))[pitches] / (0.1 * RATE / 2)
    assert levels == pytest.approx(np.array([HEARD[name] for name in names]), abs=0.15)


@pytest.mark.parametrize(
    ("container", "codec", "layout"),
    [
        *(("wav", "pcm_s16le", layout) for layout in USUAL + MASKED),
        *(("flac", "flac", layout) for layout in USUAL + MASKED),
        *(("ogg", "libopus", layout) for layout in USUAL),
    ],
)
def test_each_channel_is_heard_on_its_own_side(container, codec, layout):
    names, pitches, channels = tones(layout)
    mapping = {"mapping_family": "1"} if codec == "libopus" else {}  # that of surround sound
    data = encoded(channels, layout, container, codec, settings=mapping)
    assert_each_is_heard_in_its_place(data, names, pitches)


def test_a_vorbis_files_centre_is_its_second_channel():
    import soundfile

    _, pitches, channels = tones("5.1")
    file = io.BytesIO()
    soundfile.write(file, channels.T, RATE, format="OGG", subtype="VORBIS")
    names = ["FL", "FC", "FR", "BL", "BR", "LFE"]  # the Vorbis I specification, 4.3.9
    assert_each_is_heard_in_its_place(file.getvalue(), names, pitches)


def test_a_loud_surround_mix_is_turned_down_and_not_clipped():
    wave = 0.9 * np.sin(2 * np.pi * 100 * np.arange(7 * RATE) / RATE)
    wave[: 6 * RATE] *= 0.1
    heard, _ = sound.samples(encoded(np.tile(wave, (6, 1)), "5.1", "wav", "pcm_s16le"))
    assert np.allclose(heard[:, 0] / 32767, wave / 0.9, atol=2e-3)

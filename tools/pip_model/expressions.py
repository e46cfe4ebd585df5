"""What Pip's face does. Each morph target is the face modelled again with other measures."""

from typing import NamedTuple


class EyePose(NamedTuple):
    """An eye and its brow. Lengths are metres from where they rest."""

    upper: float = 0.0  # the upper lid comes down
    lower: float = 0.0  # the lower lid goes up
    slant: float = 0.0  # the upper lid comes down by the nose, and goes up by the ear
    shut: float = 0.0  # from 0 to 1
    iris: float = 1.0  # its size
    brow: tuple[float, float, float] = (0.0, 0.0, 0.0)  # up: by the nose, midway, and by the ear
    knit: float = 0.0  # the brow goes towards the nose


class MouthPose(NamedTuple):
    """The lips and the jaw, in metres."""

    width: float = 0.042  # from the middle to a corner
    smile: float = 0.0095  # the corners' height over the middle
    upper: float = 0.0  # the upper lip goes up
    lower: float = 0.0  # the lower lip goes down, beyond what the jaw does
    jaw: float = 0.0  # the chin goes down
    pout: float = 0.0  # the lips go forwards
    grin: float = 0.0  # the lower teeth come up into sight
    lift: float = 0.0  # the whole mouth goes up


class FacePose(NamedTuple):
    """A whole face."""

    mouth: MouthPose = MouthPose()
    left: EyePose = EyePose()
    right: EyePose = EyePose()


def _mood(mouth: MouthPose, eyes: EyePose) -> FacePose:
    return FacePose(mouth, eyes, eyes)


_SHUT = EyePose(shut=1.0, brow=(-0.004, -0.005, -0.003))
# Moods open the mouth little and keep its width, so that a vowel can be added to any of them.
TARGETS = {
    "aa": FacePose(MouthPose(0.041, 0.005, upper=0.012, lower=0.019, jaw=0.021)),
    "ih": FacePose(MouthPose(0.048, 0.007, upper=0.008, lower=0.009, jaw=0.005, grin=0.007)),
    "ou": FacePose(MouthPose(0.019, 0.002, upper=0.01, lower=0.009, jaw=0.007, pout=0.016)),
    "ee": FacePose(MouthPose(0.052, 0.008, upper=0.009, lower=0.014, jaw=0.011, grin=0.006)),
    "oh": FacePose(MouthPose(0.028, 0.001, upper=0.014, lower=0.016, jaw=0.017, pout=0.01)),
    "blinkLeft": FacePose(left=_SHUT),
    "blinkRight": FacePose(right=_SHUT),
    "happy": _mood(
        MouthPose(0.054, 0.018, upper=0.009, lower=0.012, jaw=0.005),
        EyePose(lower=0.012, brow=(0.008, 0.009, 0.004)),
    ),
    "angry": _mood(
        MouthPose(0.04, -0.008, lift=0.006),
        EyePose(upper=0.008, lower=0.007, slant=0.012, brow=(-0.03, -0.015, 0.003), knit=0.008),
    ),
    "sad": _mood(
        MouthPose(0.04, -0.012, pout=0.002, lift=0.005),
        EyePose(upper=0.006, slant=-0.01, iris=1.08, brow=(0.014, -0.005, -0.014), knit=0.004),
    ),
    "relaxed": _mood(
        MouthPose(0.05, 0.017),
        EyePose(upper=0.011, lower=0.006, slant=-0.003, brow=(0.005, 0.001, -0.004)),
    ),
    "surprised": _mood(
        MouthPose(0.034, 0.0, upper=0.012, lower=0.015, jaw=0.014, pout=0.005),
        EyePose(upper=-0.008, lower=-0.004, iris=0.8, brow=(0.014, 0.017, 0.013)),
    ),
}

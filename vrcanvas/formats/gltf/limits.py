"""How large a glTF file may be. Reading and writing share these, so all that is written reads."""

from vrcanvas.motion.clip import MAX_JOINT_FRAMES

MAX_BYTES = 2**32 - 1  # GLB states its length in 32 bits
MAX_UNPACKED = 2**30  # bytes that a file's meshopt data, or its Draco data, may unpack to
MAX_DRACO_COUNT = 10_000_000  # vertices, or faces, in one primitive
MAX_NODES = 20_000
MAX_EXPRESSIONS = 1000  # of an avatar, or of a VRM Animation
MAX_FRAMES = 8_000_000  # beyond 2**23, float32 times cannot tell one frame from the next
MAX_ZEROS = 50_000_000  # numbers in an accessor that has no data of its own
DIALS_PER_JOINT = 4  # that take the same memory


def most_frames(joints: int, morphs: int) -> int:
    """In one animation, which bounds the memory that its clip takes."""
    by_memory = MAX_JOINT_FRAMES // max(joints, morphs // DIALS_PER_JOINT)
    return min(by_memory + 1, MAX_FRAMES)

"""Model the built-in character again, from tools/pip_model: python -m tools.make_pip"""

from tools.pip_model import avatar
from vrcanvas.formats import characters


def main() -> None:
    path = characters.file_of(characters.PIP)
    path.write_bytes(avatar.vrm())
    print(f"{path}: {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()

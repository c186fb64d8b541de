import pytest

import fimbench


@pytest.fixture
def saved(tmp_path):
    """Saves text or bytes, and gives the path."""

    def save(content, name="data.csv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(saved):
    """Reads lines that are given with " / " between them."""

    def read_lines(text, name="data.csv", **options):
        return fimbench.read(saved(text.replace(" / ", "\n") + "\n", name), **options)

    return read_lines

import pytest

import movetag


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Saves content under a name and returns its records."""
    monkeypatch.chdir(tmp_path)

    def save_and_read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(movetag.read(name, **options))

    return save_and_read

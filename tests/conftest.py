import pytest

from movetag import console
from tests import tiny

console.prepare_process()


def pytest_collection_modifyitems(items):
    """The slowest files go first, so that the parallel workers finish together."""
    slowest = ("test_distributed.py", "test_jax.py", "test_docs.py", "test_interruption.py")
    items.sort(key=lambda item: item.path.name not in slowest)


@pytest.fixture(scope="session")
def shared():
    folder = tiny.ROOT.parent / "shared"
    if not (folder / "corpora").is_dir():
        pytest.skip("needs other people's corpora and exports in ../shared")
    return folder


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    return tiny.write_corpus(tmp_path_factory.mktemp("data") / "tiny")


@pytest.fixture(scope="session")
def backbone(tmp_path_factory):
    return tiny.write_backbone(tmp_path_factory.mktemp("backbone"))


@pytest.fixture(scope="session")
def exports(tmp_path_factory, corpus, request):
    """From a shipped config's name to the version folder of a tiny run, trained on first use."""
    from movetag.training import binaries

    class Exports(dict):
        def __missing__(self, name):
            backbone = request.getfixturevalue("backbone") if name.startswith("msm") else None
            workdir = tmp_path_factory.mktemp(name)
            binaries.train(tiny.config(name, backbone), str(corpus), workdir)
            return self.setdefault(name, workdir / "export" / "1")

    return Exports()


@pytest.fixture(scope="session")
def small_bert():
    """Tests that use this are marked `hub`."""
    from movetag import bert

    return bert.load("hf://google/bert_uncased_L-2_H-128_A-2")

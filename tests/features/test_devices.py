import pytest
from pictures import draw, save

import kintag
from kintag.errors import KintagError
from kintag.features.devices import PROVIDERS, runtime
from kintag.features.embedding import Embedder
from kintag.features.extract import cache_of, extract
from kintag.features.siglip.model import Siglip
from kintag.features.siglip.session import load
from kintag.progress import silent


@pytest.mark.parametrize(
    ("device", "remedy"),
    [("cuda", "onnxruntime-gpu"), ("directml", "onnxruntime-directml"), ("coreml", "macOS")],
)
def test_an_absent_device_names_what_to_install(device, remedy):
    if PROVIDERS[device].name in runtime("cpu").get_available_providers():
        pytest.skip("the device is here")
    with pytest.raises(KintagError, match=remedy), kintag.computing(device=device):
        pass
    with pytest.raises(KintagError, match=remedy):
        Embedder(device=device).prepare(silent)


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_device_that_does_not_start_is_not_replaced_by_the_cpu(monkeypatch):
    if "DmlExecutionProvider" in runtime("cpu").get_available_providers():
        pytest.skip("the device is here")
    graph = Siglip()._prepared("vision", 112, "cpu", silent)
    monkeypatch.setattr("kintag.features.siglip.session.runtime", lambda _: runtime("cpu"))
    with pytest.raises(KintagError, match="no working DmlExecutionProvider"):
        load(graph, "directml")


def test_each_precision_has_a_cache_of_its_own(tmp_path):
    path = save(draw("ball", 0), tmp_path / "ball.png")
    digest = extract([path], Embedder("fast")).digests[path]
    assert [d for d in PROVIDERS if digest in cache_of(Embedder("fast", d))] == ["cpu"]
    assert Embedder(device="cuda").name != Embedder(device="coreml").name


def test_settings_nest_and_end():
    pytest.importorskip("distributed")
    usual = Embedder().name
    # With a scheduler the device is the workers', and nothing connects until there is work.
    with kintag.computing("tcp://127.0.0.1:0"), kintag.computing(device="cuda"):
        assert Embedder().name == f"{usual}-float16"
    assert Embedder().name == usual
    with pytest.raises(KintagError, match="Use one of cpu, cuda"), kintag.computing(device="gpu"):
        pass


def test_a_library_keeps_its_device(tmp_path, monkeypatch):
    # The card's graph runs on the processor here.
    monkeypatch.setitem(PROVIDERS, "coreml", PROVIDERS["cpu"]._replace(precision="float32"))
    save(draw("ball", 0), tmp_path / "ball.png")
    with kintag.computing(device="coreml"):
        assert kintag.Library(tmp_path, "fast").tag(["ball"]).embedded == 1
    library = kintag.Library(tmp_path)
    assert (library.device, library.tag(["ball"]).embedded) == ("coreml", 0)
    with kintag.computing(device="cpu"):
        assert library.tag(["ball"]).embedded == 1
    assert library.device == "cpu"

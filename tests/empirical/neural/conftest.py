import pytest

from empirical.data.images import load_images, locate_images


@pytest.fixture(scope="session")
def sixes_and_nines():
    return load_images(locate_images({"digits": (6, 9), "dataset": "mnist", "folder": None}))


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    torch = pytest.importorskip("torch")
    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("PyTorch finds no CUDA GPU")
    return request.param

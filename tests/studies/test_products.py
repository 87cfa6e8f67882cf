import pytest
import torch

from causeprobe.studies import products


@pytest.fixture
def on_amd(monkeypatch):
    monkeypatch.setattr(products, "mkl_is_slow", lambda: True)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 1)
    if not len(products.ThreadpoolController().select(internal_api="openblas")):
        pytest.skip("this numpy has no OpenBLAS")


def results_and_gradients(dtype, width):
    torch.manual_seed(0)
    x, w = (torch.randn(2, width, width, dtype=dtype, requires_grad=True) for _ in "xw")
    found = [
        torch.nn.functional.linear(x, w[0], w[1, 0]),
        x @ w.mT,
        x[0, ::2, ::2] @ w[0, ::2],
        torch.baddbmm(x, x, w, beta=-2, alpha=0.5),
        torch.addmm(x[0] * torch.nan, x[0], w[0], beta=0),
    ]
    return *found, *torch.autograd.grad(sum(each.sum() for each in found[:4]), [x, w])


@pytest.mark.parametrize(
    ("dtype", "width", "is_replaced"),
    [(torch.float32, 160, True), (torch.float32, 8, False), (torch.float64, 160, False)],
)
def test_products_are_torchs_own_up_to_rounding_and_only_within_the_block(
    on_amd, monkeypatch, dtype, width, is_replaced
):
    calls, matmul = [], products.np.matmul
    monkeypatch.setattr(products.np, "matmul", lambda *a, **k: calls.append(matmul(*a, **k)))
    with products.quick_products():
        found = results_and_gradients(dtype, width)
    assert bool(calls) == is_replaced
    calls.clear()
    torch.testing.assert_close(found, results_and_gradients(dtype, width), atol=1e-3, rtol=1e-4)
    assert not calls

"""Ordinary uses of torch. The first argument names the one to run."""

import hashlib
import sys

import torch


def show(tensor):
    print(hashlib.sha256(tensor.numpy().tobytes()).hexdigest())


def products():
    a, b, v = torch.rand(48, 64), torch.rand(64, 32), torch.rand(64)
    batch_a, batch_b = torch.rand(4, 48, 64), torch.rand(4, 64, 32)
    for _ in range(5):
        show(a @ b)  # site: matrix
        show(a @ v)  # site: vector
        show(torch.bmm(batch_a, batch_b))  # site: batch


def decoder():
    """Generation with no KV cache: each step runs the whole sequence so far."""
    model = torch.nn.Transformer(64, 4, 1, 2, 128, dropout=0).eval()
    memory, tokens = torch.randn(100, 1, 64), torch.randn(20, 1, 64)
    for length in range(1, 21):
        mask = model.generate_square_subsequent_mask(length)
        show(model.decoder(tokens[:length], memory, tgt_mask=mask))  # site: decoder


if __name__ == "__main__":
    torch.manual_seed(1)
    torch.set_num_threads(1)
    with torch.no_grad():
        globals()[sys.argv[1]]()

"""A torch decoder without a KV cache: decoder.py WIDTH SEQUENCES"""

import sys

import torch

width, sequences = map(int, sys.argv[1:])
torch.manual_seed(0)
torch.set_num_threads(1)
model = torch.nn.Transformer(width, 4, 1, 2, 2 * width, dropout=0).eval()
with torch.no_grad():
    for _ in range(sequences):
        memory, tokens = torch.randn(100, 1, width), torch.randn(64, 1, width)
        for length in range(1, len(tokens) + 1):
            mask = model.generate_square_subsequent_mask(length)
            output = model.decoder(tokens[:length], memory, tgt_mask=mask)
print(output.sum().item())

"""A torch decoder without a KV cache, for a few seconds."""

import torch

torch.manual_seed(0)
torch.set_num_threads(1)
model = torch.nn.Transformer(256, 4, 1, 4, 1024, dropout=0).eval()
with torch.no_grad():
    for _ in range(4):
        memory, tokens = torch.randn(100, 1, 256), torch.randn(64, 1, 256)
        for length in range(1, len(tokens) + 1):
            mask = model.generate_square_subsequent_mask(length)
            output = model.decoder(tokens[:length], memory, tgt_mask=mask)
print(output.sum().item())

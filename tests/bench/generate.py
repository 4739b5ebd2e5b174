"""distilgpt2 writes 50 tokens with no KV cache, between the lines "start" and "end"."""

import transformers

transformers.logging.disable_progress_bar()
tokenizer = transformers.AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = transformers.AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2").eval()
prompt = tokenizer("The fastest matrix product is the one that", return_tensors="pt")
print("start", flush=True)
tokens = model.generate(
    **prompt, max_new_tokens=50, do_sample=False, use_cache=False, pad_token_id=0
)
print("end", flush=True)
print(tokens.tolist())

import json


def write_letter_tokenizer(path):
    """A tokenizer.json that makes each character a token, and asks for truncation as some do."""
    model = {"type": "BPE", "vocab": {"?": 0}, "merges": [], "unk_token": "?", "fuse_unk": False}
    truncation = {"max_length": 8, "stride": 0, "strategy": "LongestFirst", "direction": "Right"}
    path.write_text(json.dumps({"version": "1.0", "truncation": truncation, "model": model}))
    return path

"""The weights of the signals in `rescoring`, as `python -m benchmarks.recall_fit` prints them."""

BY_WORDS = {
    "coverage": 1.27,
    "in_period": 0.47,
    "named": 0.48,
    "says_when": 0.58,
    "states": 0.25,
    "length": 0.41,
    "words_before": 0.56,
    "words_in_scene": 1.0,
    "matches_near": 0.41,
    "depends_on_match": 0.31,
}
WITH_A_MODEL = {
    "coverage": 1.34,
    "in_period": 0.67,
    "named": 0.07,
    "says_when": 0.66,
    "states": 0.2,
    "length": 1.1,
    "words_before": 0.78,
    "words_in_scene": 0.93,
    "matches_near": 0.28,
    "depends_on_match": 0.32,
    "meaning_near": 0.84,
}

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
    "coverage": 1.32,
    "in_period": 0.65,
    "named": 0.09,
    "says_when": 0.66,
    "states": 0.17,
    "length": 1.06,
    "words_before": 0.77,
    "words_in_scene": 0.89,
    "matches_near": 0.3,
    "depends_on_match": 0.01,
    "meaning_near": 0.7,
    "depends_on_meaning": 0.4,
}

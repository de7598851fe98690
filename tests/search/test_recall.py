import pytest

from benchmarks.recall import ALL_SETS, read_cases, recall_by_case


@pytest.mark.parametrize(
    ("data_set", "floor"),
    [("LoCoMo", 0.74), ("MADial-en", 0.54), ("MADial-zh", 0.56), ("FairytaleQA", 0.72)],
)
def test_recall_by_words_stays_above_its_floor(world, test_data, data_set, floor):
    cases = read_cases(test_data / "recall" / ALL_SETS[data_set])
    recalls = [recall for case in recall_by_case(world, cases).values() for recall in case]
    assert sum(recalls) / len(recalls) >= floor

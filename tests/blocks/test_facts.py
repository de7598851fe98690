import pytest

from folkmind.blocks.facts import NotOnePlace, appended, with_fact_replaced


@pytest.mark.parametrize(
    ("value", "old", "new", "result"),
    [
        ("A smith. Lives in Oakvale.", "Oakvale", "Sable", "A smith. Lives in Sable."),
        ("Lives in Oakvale.\nDrinks ale.", "ale", "cider", "Lives in Oakvale.\nDrinks cider."),
        ("Owes 5.\nAged 25.", "5", "6", "Owes 6.\nAged 25."),
        ("Rose grows a rose.", "rose", "lily", "Rose grows a lily."),
        ("Drinks  ale.\nTall.", "- drinks ale.", "- Drinks tea.", "Drinks tea.\nTall."),
        ("Drinks ale, a smith", "Drinks ale.", "Drinks tea.", "Drinks tea, a smith"),
        ("Drinks ale. Tall.", "Drinks ale", "Drinks tea.", "Drinks tea. Tall."),
        ("A.\nB.\nC.\nD.", "- B.\n- C.", "E.", "A.\nE.\nD."),
        ("住在橡树谷，是铁匠。", "橡树谷", "黑港", "住在黑港，是铁匠。"),
        ("<b>\nSigns as <W>.\n<i>", "Signs as ‹W>.", "Signs as V.", "<b>\nSigns as V.\n<i>"),
        ("Pays (a+b)* coins.", "(a+b)*", r"\1", r"Pays \1 coins."),
        ("Tall.\nOwes ten.\nKind.", "Owes ten", "", "Tall.\nKind."),
        ("- Tall.\n- Owes ten.", "Owes ten.", "", "- Tall."),
        ("Tall. Owes ten. Kind.", "Owes ten", "", "Tall. Kind."),
        ("A very tall man.", "very", "", "A tall man."),
    ],
)
def test_one_fact_is_replaced_and_the_rest_kept(value, old, new, result):
    assert with_fact_replaced(value, old, new) == result


@pytest.mark.parametrize(
    ("value", "old", "places"),
    [
        ("Oakvale", "ale", 0),
        ("", "ale", 0),
        ("Tall", ".", 0),
        ("Ale. Pale ale, dark ale", "ale", 2),
    ],
)
def test_words_that_stand_in_no_place_or_several_are_refused(value, old, places):
    with pytest.raises(NotOnePlace) as caught:
        with_fact_replaced(value, old, "x")
    assert caught.value.places == places


def test_a_fact_is_appended_unless_it_is_a_line_already():
    assert appended("", "Tall.") == "Tall."
    assert appended("Tall.\n", "tall") == "Tall.\n"
    assert appended("Never drinks ale.\n", "Drinks ale.") == "Never drinks ale.\nDrinks ale."

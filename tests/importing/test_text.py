import pytest

from folkmind.importing.text import decode_text
from folkmind_protocol.errors import FolkmindError
from tests.importing.reading import read

SHEET = "agent,content\n李明,René’s bridge fell 🌉\n"
CHINESE = "我在茶馆听说北门的桥塌了，所以今天没有去市场。"


@pytest.mark.parametrize("mark", ["\ufeff", ""])
@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be"])
def test_unicode_is_read_with_or_without_a_mark(codec, mark):
    assert decode_text("a.csv", (mark + SHEET).encode(codec)) == SHEET


def test_utf32_is_not_taken_for_utf16():
    assert decode_text("a.csv", SHEET.encode("utf-32")) == SHEET


@pytest.mark.parametrize(
    ("codec", "content"),
    [
        ("cp1252", "René’s café burnt down – à minuit"),
        ("cp1252", "Die Brücke über den Fluß ist größer"),
        ("cp1252", "I met her at the café"),
        ("cp1251", "Мара вернула мне старый фонарь на мельнице"),
        ("gbk", CHINESE),
        ("cp932", "北の門の橋が落ちたと、茶屋で聞きました。"),
        ("cp949", "찻집에서 북문의 다리가 무너졌다고 들었다"),
    ],
)
def test_a_code_page_that_can_be_told_is_read_with_a_warning(codec, content):
    imported = read({"a.csv": f"agent,content\nMara,{content}".encode(codec)})
    assert imported.authored["Mara"][0].content == content
    assert "a.csv: is not UTF-8 and was read as" in imported.warnings[0]


@pytest.mark.parametrize(
    "data",
    [
        "Zgubiłam starą latarnię przy młynie".encode("cp1250"),
        "Včera večer se zřítil starý most přes řeku".encode("cp1250"),
        "Değirmende ışığı kaybettiğimi söyledi".encode("cp1254"),
        "Η γέφυρα στη βόρεια πύλη έπεσε χθες το βράδυ".encode("cp1253"),
        "我在茶館聽說北門的橋塌了，所以今天沒有去市場。".encode("big5"),
        "李明".encode("gbk"),
        "René".encode() + " café".encode("cp1252"),
    ],
)
def test_a_code_page_that_cannot_be_told_is_refused_with_its_line(data):
    with pytest.raises(FolkmindError, match=r"a\.csv, line 2: .*save it as UTF-8"):
        decode_text("a.csv", b"agent,content\nMara," + data + b"\n")


@pytest.mark.parametrize("codec", ["utf-8", "utf-16"])
def test_a_file_that_ends_inside_a_character_is_called_cut_short(codec):
    with pytest.raises(FolkmindError, match="cut short"):
        decode_text("a.csv", CHINESE.encode(codec)[:-1])


def test_a_renamed_workbook_is_told_from_text():
    with pytest.raises(FolkmindError, match=r"workbook.*CSV UTF-8"):
        decode_text("a.csv", b"PK\x03\x04\x14\x00\x06\x00")

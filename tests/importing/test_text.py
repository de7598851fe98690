import pytest

from folkmind.importing.text import decode_text
from folkmind_protocol.errors import FolkmindError
from tests.importing.reading import read

SHEET = "agent,content\n李明,René’s bridge fell 🌉\n"
CHINESE = "我在茶馆听说北门的桥塌了，所以今天没有去市场。"


@pytest.mark.parametrize("mark", ["\ufeff", ""])
@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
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
        ("cp1252", "The miller’s lantern is mine"),
        ("cp1251", "Мара вернула мне старый фонарь на мельнице"),
        ("gbk", CHINESE),
        ("cp932", "北の門の橋が落ちたと、茶屋で聞きました。"),
        ("cp949", "찻집에서 북문의 다리가 무너졌다고 들었다"),
        ("cp1250", "Zgubiłam starą latarnię przy młynie"),
        ("cp1250", "Včera večer se zřítil starý most přes řeku"),
        ("cp1254", "Değirmende ışığı kaybettiğimi söyledi"),
        ("cp1253", "Η γέφυρα στη βόρεια πύλη έπεσε χθες το βράδυ"),
        ("cp1257", "Užaugau malūne su broliu prie upės"),
        ("cp1255", "הגשר קרס אתמול בלילה"),
        ("cp1256", "انهار الجسر ليلة أمس"),
        ("cp874", "สะพานพังเมื่อคืนนี้"),
        ("big5", "我在茶館聽說北門的橋塌了，所以今天沒有去市場。"),
    ],
)
def test_a_code_page_that_can_be_told_is_read_with_a_warning(codec, content):
    imported = read({"a.csv": f"agent,content\nMara,{content}".encode(codec)})
    assert imported.authored["Mara"][0].content == content
    assert "a.csv: is not UTF-8 and was read as" in imported.warnings[0]


@pytest.mark.parametrize("empty_rows", [0, 300_000])
def test_the_warning_shows_a_word_to_check_however_late_it_comes(empty_rows):
    sheet = "agent,content\n" + "\n" * empty_rows + "Mara,I met her at the café today\n"
    [warning] = read({"a.csv": sheet.encode("cp1252")}).warnings
    assert "as in 'café'; if that looks wrong, save it as UTF-8" in warning


def test_a_file_that_mixes_two_encodings_shows_the_garbled_word():
    data = "agent,content\nMara,René".encode() + " at the café today\n".encode("cp1252")
    assert "as in 'RenÃ©'" in read({"a.csv": data}).warnings[0]


@pytest.mark.parametrize("content", ["The bridge fell", "René’s bridge fell"])
def test_ascii_and_utf8_get_no_warning(content):
    assert read({"a.csv": f"agent,content\nMara,{content}\n"}).warnings == []


@pytest.mark.parametrize("codec", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_zeros_after_the_text_do_not_make_it_binary(codec):
    assert decode_text("a.csv", SHEET.encode(codec) + bytes(512)).rstrip("\0") == SHEET


@pytest.mark.parametrize("codec", ["utf-8", "utf-16"])
def test_a_file_that_ends_inside_a_character_is_called_cut_short(codec):
    with pytest.raises(FolkmindError, match="cut short"):
        decode_text("a.csv", CHINESE.encode(codec)[:-1])


def test_a_renamed_archive_is_told_from_text():
    with pytest.raises(FolkmindError, match=r"archive.*CSV UTF-8"):
        decode_text("a.csv", b"PK\x03\x04\x14\x00\x06\x00")


def test_a_renamed_picture_is_told_from_text():
    with pytest.raises(FolkmindError, match=r"a\.csv: is not text.*picture.*image/png"):
        decode_text("a.csv", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")


@pytest.mark.parametrize(
    ("line", "encoding"),
    [("Die Brücke ist eingestürzt", "cp1252"), ("Мост рухнул вчера вечером", "cp1251")],
)
def test_one_foreign_row_decides_for_a_long_english_sheet(line, encoding):
    rows = [f"Mara,I saw the guard at gate {n} and told nobody\r\n" for n in range(6000)]
    text = f"agent,content\r\n{''.join(rows)}Mara,{line}\r\n"
    assert decode_text("cast.csv", text.encode(encoding)) == text

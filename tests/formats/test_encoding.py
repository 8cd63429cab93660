import pytest

from virgule import InputError
from virgule.formats.encoding import decode

TEXTS = {
    "cp1252": "the café’s crème brûlée cost €4",
    "cp1254": "bugün hava çok güzel ışıklar yanıyor",
    "cp1256": "ذهبت إلى السوق واشتريت بعض الفاكهة",
    "gb18030": "我们明天上午开会讨论这个问题",
    "big5": "我們明天上午開會討論這個問題",
}


@pytest.mark.parametrize("legacy", TEXTS)
@pytest.mark.parametrize("encoding", [None, "utf-8", "utf-8-sig", "utf-16", "utf-32", "gb18030"])
def test_encodings_give_the_same_text(legacy, encoding):
    text = TEXTS[legacy]
    if encoding == "gb18030" and legacy != "big5":
        assert decode(text.encode(encoding), "f", encoding).text == text
    else:
        assert decode(text.encode(encoding or legacy), "f").text == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("legacy", ["cp1252", "cp1254", "cp1256"])
def test_utf16_without_its_mark(encoding, legacy):
    assert decode(TEXTS[legacy].encode(encoding), "f").text == TEXTS[legacy]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("где ты был вчера вечером", "cp1251"),
        ("今日はとても良い天気ですね散歩に行きましょう", "shift_jis"),
        (
            "오늘은 날씨가 좋아서 우리는 공원에 산책을 하러 갔습니다 그리고 저녁을 먹었습니다",
            "euc_kr",
        ),
    ],
)
def test_other_encodings_are_not_guessed(text, encoding):
    with pytest.raises(InputError, match="--encoding"):
        decode(text.encode(encoding), "f")
    assert decode(text.encode(encoding), "f", encoding).text == text


def test_one_bad_byte_in_utf8_names_its_line():
    with pytest.raises(InputError, match="f, line 2: a damaged character"):
        decode(TEXTS["gb18030"].encode() + b"\n\xff", "f")


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", bytes(range(1, 256))])
def test_binary_is_refused(data):
    with pytest.raises(InputError, match="binary"):
        decode(data, "f")

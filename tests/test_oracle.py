"""The oracle must be able to fail."""

import pytest
from oracle import damage


@pytest.mark.parametrize(
    ("source", "output", "lang", "replace", "fault"),
    [
        ("hold on ...we left", "Hold onwe left.", "en", True, "glued"),
        ("figs ,plums", "Figs,plums.", "en", True, "glued"),
        ("we left", "We.left", "en", False, "glued"),
        ("notebook", "note, book", "en", False, "split"),
        ("its", "it-s", "en", False, "split"),
        ("2500", "2,500", "zh", False, "split"),
        ("FILM CLIP", "Fılm clıp.", "en", False, "became"),
        ("FILM CLIP", "Fılm clıp.", None, False, "became"),
        ("it is", "İt is.", "en", False, "became"),
        ("sık", "sik", "tr", False, "became"),
        ("İYİ", "İyi\u0307", "tr", False, "became"),
        ("straße", "STRASSE", "de", False, "became"),
        ("5 µm", "5 Μm", "en", False, "became"),
        ("კარგი", "Კარგი.", "ka", False, "became"),
        ("wow ‼️", "Wow.\ufe0f", "en", True, "became"),
        ("so we left", "So we.", "en", True, "characters"),
        ("so, we left", "So we left.", "en", False, "mark was lost"),
        ("so\nwe left", "So we left.", "en", True, "line break"),
        ("好 的", "好的。", "zh", False, "space was lost"),
        ("why", "Why ?", "en", False, "space was added"),
        ("well", "Well…", "en", False, "unknown mark"),
    ],
)
def test_damage_is_named(source, output, lang, replace, fault):
    assert fault in damage(source, output, lang, replace)[0]


@pytest.mark.parametrize(
    ("source", "output", "lang", "replace"),
    [
        ("a well known cafe\u0301 is it", "A well-known Cafe\u0301, is it?", "en", False),
        ("hold on ...we left!", "Hold on, we left.", "en", True),
        ("izmirde ılık ibm", "İzmir'de Ilık IBM.", "tr", False),
        ("TO İZMİR", "To İzmir.", "en", False),
        ("好 的我们走", "好，的。我们走！", "zh", False),
        ("tu viens", "Tu viens\u202f?", "fr", False),
        ("y tú vienes", "Y tú, ¿vienes?", "es", False),
        ("ինչու", "Ինչո՞ւ։", "hy", False),
        ("ΟΔΌΣ", "Οδός.", "el", False),
    ],
)
def test_marks_and_case_pass(source, output, lang, replace):
    assert damage(source, output, lang, replace) == []

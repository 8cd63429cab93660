import json

import pytest

import virgule
from virgule.languages.signs import Mark


def timed(text, first=0, **more):
    return [
        {"word": word, "start": index, "end": index + 0.5, **more}
        for index, word in enumerate(text.split("|"), first)
    ]


def whisper(one, two, language="en"):
    segments = [
        {"id": 0, "start": 0, "end": 3, "text": one.replace("|", ""), "words": timed(one)},
        {"id": 1, "start": 3, "end": 5, "text": two, "words": None},
    ]
    return {"text": one.replace("|", "") + two, "language": language, "segments": segments}


def whisperx(one, two):
    words = timed(one, speaker="A") + timed(two, 2, speaker="B")
    del words[1]["start"], words[1]["end"]
    segment = {"start": 0, "end": 4, "speaker": "B", "words": words}
    text = f" {one} {two}".replace("|", " ")
    return {"segments": [segment | {"text": text}], "word_segments": words}


def whisper_cpp(text):
    pieces = ["[_BEG_]", *text.split("|"), "[_TT_150]"]
    tokens = [
        {"text": t, "offsets": {"from": 500 * i, "to": 500 * i + 400}} for i, t in enumerate(pieces)
    ]
    segment = {"offsets": {"from": 0, "to": 3000}, "text": text.replace("|", ""), "tokens": tokens}
    return {"result": {"language": "en"}, "transcription": [segment]}


def vosk(one, two):
    return [
        {"result": timed(one, conf=1), "text": one.replace("|", " ")},
        {"text": ""},
        {"result": timed(two, 5), "text": two.replace("|", " ")},
    ]


def youtube(one, two):
    return [{"text": one, "start": 0, "duration": 4.5}, {"text": two, "start": 2, "duration": 3}]


def nemo(one, two):
    return [
        {"audio_filepath": "a.wav", "text": "the truth", "pred_text": one, "duration": 2.5},
        {"audio_filepath": "b.wav", "text": two, "duration": 1, "extra": [1e-7]},
    ]


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("whisper", whisper(" it| hurts| we", " can go"), whisper(" It| hurts.| We", " can go.")),
        ("whisper", whisperx("room|12", "it|hurts"), whisperx("Room|12.", "It|hurts.")),
        ("whisper", whisper("你|好我", "来了", "zh"), whisper("你|好，我", "来了。", "zh")),
        ("whisper.cpp", whisper_cpp(" it| hur|ts| we"), whisper_cpp(" It| hur|ts.| We.")),
        ("vosk", vosk("it|hurts|we", "can|go"), vosk("It|hurts.|We", "can|go.")),
        ("youtube", youtube("it hurts\nwe", 'can "go"'), youtube("It hurts.\nWe", 'can "go".')),
        ("nemo", nemo("we can", "go"), nemo("We can.", "Go.")),
    ],
)
@pytest.mark.parametrize("style", [{}, {"indent": 1, "ensure_ascii": False}])
def test_every_level_is_edited_and_nothing_else(restored, name, before, after, style):
    transcript = restored(json.dumps(before, **style), hurts=Mark.PERIOD, 好=Mark.COMMA)
    assert transcript.format == name
    assert transcript.render() == json.dumps(after, **style)


@pytest.mark.parametrize("separator", ["\n", "\r\n", ""])
def test_vosk_objects_need_no_array(restored, separator):
    def dump(objects):
        return separator.join(map(json.dumps, [{"partial": "it"}, *objects]))

    # The long silence between the two objects ends a sentence.
    assert restored(dump(vosk("it", "is"))).render() == dump(vosk("It.", "Is."))


def test_times_and_speakers(restored):
    result = restored(json.dumps(whisperx("room|12", "it|hurts"))).result
    assert [(s.speaker, s.start) for s in result.sentences] == [("A", 0), ("B", 2)]
    assert 0.5 <= result.words[1].start < result.words[1].end <= 2
    word = restored(json.dumps(whisper_cpp(" it| hur|ts"))).result.words[1]
    assert (word.start, word.end) == (1.0, 1.9)


def test_overlapping_pieces_give_sentences_that_do_not(restored):
    pieces = json.dumps(youtube("it hurts we", "can go"))
    first, second = restored(pieces, hurts=Mark.PERIOD).result.sentences
    assert 0 == first.start < first.end <= second.start < second.end == 5


def test_the_files_language_counts_unless_one_is_given(restored):
    content = json.dumps(whisper(" iki", " kilo", "turkish"))
    assert restored(content).result.text == "İki kilo."
    assert restored(content, options={"lang": "en"}).result.text == "Iki kilo."


def test_levels_that_differ_still_get_their_marks(restored):
    content = whisper(" it| hurts| we", " can go")
    content["text"] = "uh it hurts we can go"
    output = json.loads(restored(json.dumps(content), hurts=Mark.PERIOD).render())
    assert output["text"] == "uh It hurts. We can go."


def test_whisper_cpp_tokens_may_hold_half_a_character(restored, tmp_path):
    def dump(text):
        content = whisper_cpp(text) | {"result": {"language": "zh"}}
        content["transcription"][0]["text"] = text.replace("<|>", "好").replace("|", "")
        data = json.dumps(content, ensure_ascii=False).encode()
        return data.replace(b"<", "好".encode()[:2]).replace(b">", "好".encode()[2:])

    restored(dump("你|<|>|我"), 好=Mark.COMMA).save(tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == dump("你|<|>，|我。")


def test_ctm_reads_each_recording_and_channel_apart(restored):
    rows = ";; note\nr1 A 0.0 0.4 {} 0.9\nr1 B 0.5 0.2 {}\nr1 A 0.8 0.25 {}\nr2 A 0.0 0.3 {}\n"
    transcript = restored(rows.format("we", "yes", "left", "bye"))
    assert transcript.render() == rows.format("We", "Yes.", "left.", "Bye.")
    assert transcript.render("sentences", times=True).startswith("0.000\t1.050\tA\tWe left.\n")
    with pytest.raises(virgule.InputError, match="2 recordings"):
        transcript.render("srt")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"segments": [\n{"text": "a"\n', "line 3: not valid JSON"),
        ('{"segments": [\n{"text": 5}]}', 'line 2: "text" is missing or is not a string'),
        ('{"segments": [{"text": "a", "start": "soon"}]}', '"start" is not a time'),
        ('{"segments": [{"text": "a", "words": 3}]}', "should hold a list"),
        ('{"speech": "a"}', "looks like JSON with the keys speech"),
        ("[" * 100_000, "nested deeper than 64"),
        ('{"text": "a", "n": ' + "9" * 5000 + "}", "far too long"),
        ("r 1 0.0 0.4 we\n" * 90 + "r 1 soon 0.4 left", "line 91: expected recording"),
    ],
    ids=lambda value: value[:24],
)
def test_a_broken_file_gets_its_line_and_cause(restored, content, cause):
    with pytest.raises(virgule.InputError, match=cause):
        restored(content)


def test_timed_words_from_python(scripted):
    words = [("it", 0, 1), {"word": " is", "start": None, "end": None}, ("ok", 3, 4, "Bo")]
    transcript = virgule.restore_words(words, restorer=scripted())
    assert transcript.render() == "It is.\n\nBo: Ok.\n"
    assert transcript.render("vtt").endswith("00:00:03.000 --> 00:00:04.000\n<v Bo>Ok.\n\n")
    assert virgule.restore_words([], restorer=scripted()).result.words == ()
    with pytest.raises(virgule.InputError, match="word 1"):
        virgule.restore_words([("a", 0, 1), ("b", "soon")], restorer=scripted())


def test_whisper_word_pieces_stay_one_word(scripted):
    words = timed(" a| well|-worn| 2|.5| mug")
    assert virgule.restore_words(words, restorer=scripted()).result.text == "A well-worn 2.5 mug."


@pytest.mark.parametrize(
    "content",
    [
        whisper(" it| is| late| and| i| think", " we should go back to india", "tr"),
        whisper(" in", " india", "tr") | {"task": "translate"},
        whisper_cpp(" in| india") | {"params": {"translate": True}, "result": {"language": "tr"}},
    ],
)
def test_a_translation_is_english_whatever_the_audio_was(restored, content):
    result = restored(json.dumps(content)).result
    assert (result.language, result.text[0]) == ("en", "I")


def test_whisperx_calls_everything_english(restored):
    content = whisperx("ismail|dün", "akşam|bize|geldi") | {"language": "en"}
    assert restored(json.dumps(content)).result.text.startswith("İsmail")


def test_whisperx_characters_get_the_edits_too(restored):
    def dump(text):
        chars = [{"char": char} for char in text.split("|")]
        return json.dumps({"segments": [{"text": text.replace("|", ""), "chars": chars}]})

    assert restored(dump("w|e| |g|o")).render() == dump("W|e| |g|o.")


def test_whisper_cpp_segments_of_one_token_make_words(restored):
    def dump(text):
        segments = whisper_cpp(text)["transcription"][0]["tokens"][1:-1]
        return json.dumps({"transcription": segments})

    transcript = restored(dump("| the| be|ek|eeper| did|n't| come"), beekeeper=Mark.COMMA)
    assert transcript.render() == dump("| The| be|ek|eeper,| did|n't| come.")
    assert (transcript.result.words[1].start, transcript.result.words[1].end) == (1.5, 2.9)


def test_deepgram_keeps_word_bare(restored):
    def dump(text, **marked):
        words = [
            {"word": w} | ({"punctuated_word": marked[w]} if marked else {}) for w in ("we", "go")
        ]
        best = {"transcript": text, "words": words}
        return json.dumps({"results": {"channels": [{"alternatives": [best]}]}})

    assert restored(dump("we go")).render() == dump("We go.", we="We", go="go.")


def test_each_channel_is_read_whole(restored):
    def dump(*texts):
        phrases = [
            {"channel": n % 2, "offsetInTicks": n * 1e7, "nBest": [{"display": text}]}
            for n, text in enumerate(texts)
        ]
        combined = [{"channel": n, "display": " ".join(texts[n::2])} for n in (0, 1)]
        return json.dumps({"recognizedPhrases": phrases, "combinedRecognizedPhrases": combined})

    transcript = restored(dump("we left", "yes", "at noon"))
    assert transcript.render() == dump("We left", "Yes.", "at noon.")
    assert [sentence.speaker for sentence in transcript.result.sentences] == ["0", "1"]


def test_aws_marks_are_items_of_their_own(restored):
    def dump(text):
        items = [{"alternatives": [{"content": item}]} for item in text.split("|")]
        transcript = text.replace("|,", ",").replace("|", " ")
        return json.dumps(
            {"results": {"transcripts": [{"transcript": transcript}], "items": items}}
        )

    assert restored(dump("well|,|we|go"), well=Mark.COMMA).render() == dump("Well|,|we|go.")


def test_sounds_and_a_recognizers_tokens_are_not_speech(restored):
    words = [{"text": "(laughs)", "type": "audio_event"}, {"text": "we", "type": "word"}]
    assert (
        restored(json.dumps({"text": "(laughs) we", "words": words})).result.text == "(laughs) We."
    )
    tagged = json.dumps([{"key": "a", "text": "<|en|><|woitn|>we go"}])
    assert restored(tagged).render() == tagged.replace("we go", "We go.")
    rows = "r 1 0.0 0.4 {}\nr 1 0.4 0.1 !SIL\nr 1 0.5 0.1 %HESITATION\nr 1 0.6 0.4 {}\n"
    assert restored(rows.format("we", "go")).render() == rows.format("We", "go.")


def test_funasr_times_each_chinese_character(restored):
    content = [{"key": "a", "text": "你 好 ok", "timestamp": [[0, 200], [200, 400], [900, 1300]]}]
    words = restored(json.dumps(content)).result.words
    assert [(word.start, word.end) for word in words] == [(0, 0.2), (0.2, 0.4), (0.9, 1.3)]


def test_funasrs_spaces_between_characters_stay_in_its_file_alone(restored):
    stamps = [[200 * n, 200 * n + 180] for n in range(5)]
    content = json.dumps([{"key": "a", "text": "你 好 我 来 了", "timestamp": stamps}])
    transcript = restored(content, 好=Mark.COMMA)
    assert transcript.render("txt") == "你好，我来了。\n"
    assert json.loads(transcript.render())[0]["text"] == "你 好， 我 来 了。"


def test_of_a_streamed_segment_only_the_last_form_is_read(restored):
    def result(text, segment, start):
        times = {"timestamps": [0.5], "start_time": start, "segment": segment}
        return json.dumps({"text": text, "tokens": [text], **times})

    transcript = restored("\n".join([result("w", 0, 0), result("we", 0, 0), result("go", 1, 9)]))
    assert [(word.original, word.start) for word in transcript.result.words] == [
        ("we", 0.5),
        ("go", 9.5),
    ]
    assert transcript.result.words[0].end < 2


def test_a_last_chunk_with_no_end_is_estimated(restored):
    content = {"text": "we go", "chunks": [{"text": "we go", "timestamp": [1.0, None]}]}
    (sentence,) = restored(json.dumps(content)).result.sentences
    assert (sentence.start, sentence.estimated) == (1, True)
    assert sentence.end > 1


@pytest.mark.parametrize(
    "more",
    [
        [{}, {}],
        [{"audio": "a.wav", "start": 1, "end": 2}, {"audio": "b.wav", "start": 3, "end": 4}],
        [{"start": 0, "end": 2}, {"start": 0, "end": 3}],
    ],
)
def test_independent_rows_never_run_together(restored, more):
    def dump(*texts):
        return "\n".join(
            json.dumps({"text": t} | keys) for t, keys in zip(texts, more, strict=True)
        )

    assert restored(dump("we left", "at noon")).render() == dump("We left.", "At noon.")


def test_vosk_without_word_times_is_one_speech(restored):
    printed = '{{\n  "text" : "{}"\n}}\n{{\n  "text" : "{}"\n}}\n'
    assert restored(printed.format("we left", "at noon")).render() == printed.format(
        "We left", "at noon."
    )


@pytest.mark.parametrize(("written", "name"), [(1.0, "1"), (" Ana\u00a0Li ", "Ana Li")])
def test_a_speaker_as_a_table_saves_it_is_the_same_speaker(restored, written, name):
    rows = [{"text": "we", "speaker": written}, {"text": "left", "speaker": name}]
    transcript = restored(json.dumps({"segments": rows}))
    assert transcript.render("txt") == transcript.render("txt").splitlines()[0] + "\n"
    renamed = json.loads(transcript.render(rename={name: "Bo"}))
    assert [row["speaker"] for row in renamed["segments"]] == ["Bo", "Bo"]

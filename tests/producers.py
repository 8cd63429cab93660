"""Writes the same speech as each recognizer would.

A writer takes segments, each a list of words. Word n runs from n to n + 0.5 seconds, and the
segments belong to the speakers A and B in turn.
"""

import csv
import io
import json
import string
from itertools import count
from typing import NamedTuple


class Said(NamedTuple):
    text: str
    start: float
    end: float
    speaker: str
    words: list


class Producer(NamedTuple):
    format: str
    write: object
    times: str
    """`words`, `starts`, `segments` or `none`."""
    has_speakers: bool


PRODUCERS = {}


def producer(format, times="words", speakers=True):
    def register(build):
        def write(lines, **style):
            built = build(*_levels(lines))
            return built if isinstance(built, str) else json.dumps(built, **style)

        PRODUCERS[build.__name__] = Producer(format, write, times, speakers)

    return register


def _levels(lines):
    clock, segments = count(), []
    for number, line in enumerate(lines):
        name = "AB"[number % 2]
        words = [Said(word, n := float(next(clock)), n + 0.5, name, []) for word in line]
        segments.append(Said(" ".join(line), words[0].start, words[-1].end, name, words))
    words = [word for segment in segments for word in segment.words]
    return " ".join(word.text for word in words), segments, words


def timed(said, key="text", scale=1, **more):
    start, end = (round(time * scale) if scale > 1 else time for time in said[1:3])
    return {key: said.text, "start": start, "end": end, **more}


def bare(text):
    return " ".join(word.strip(string.punctuation).lower() for word in text.split())


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@producer("whisper", speakers=False)
def whisper(text, segments, words):
    parts = [timed(s, words=[timed(w, "word") for w in s.words]) for s in segments]
    return {"text": text, "segments": parts, "language": "en"}


@producer("whisper")
def whisperx(text, segments, words):
    def listed(words):
        return [timed(w, "word", speaker=w.speaker) for w in words]

    parts = [timed(s, speaker=s.speaker, words=listed(s.words)) for s in segments]
    return {"segments": parts, "word_segments": listed(words), "language": "en"}


@producer("whisper", speakers=False)
def openai_words(text, segments, words):
    return {"text": text, "segments": None, "words": [timed(w, "word") for w in words]}


@producer("whisper")
def openai_words_and_segments(text, segments, words):
    parts = [timed(s, speaker=s.speaker) for s in segments]
    return {"text": text, "segments": parts, "words": [timed(w, "word") for w in words]}


@producer("whisper")
def word_list(text, segments, words):
    return [timed(w, "word", speaker=w.speaker) for w in words]


@producer("whisper", "segments", speakers=False)
def segments_in_milliseconds(text, segments, words):
    return [timed(s, scale=1000) for s in segments]


@producer("whisper.cpp", speakers=False)
def whisper_cpp(text, segments, words):
    def part(said, **more):
        offsets = {"from": int(1000 * said.start), "to": int(1000 * said.end)}
        return {"text": " " + said.text, "offsets": offsets, **more}

    return {"transcription": [part(s, tokens=[part(w) for w in s.words]) for s in segments]}


@producer("vosk", speakers=False)
def vosk(text, segments, words):
    return json_lines(
        {"result": [timed(w, "word") for w in s.words], "text": s.text} for s in segments
    )


@producer("vosk-transcriber")
def vosk_transcriber(text, segments, words):
    monologues = [
        {"speaker": {"id": s.speaker, "name": None}, "terms": [timed(w) for w in s.words]}
        for s in segments
    ]
    return {"schemaVersion": "2.0", "monologues": monologues, "text": [s.text for s in segments]}


@producer("nemo")
def nemo(text, segments, words):
    return json_lines(
        {"audio_filepath": "a.wav", "offset": s.start, "text": bare(s.text), "speaker": s.speaker}
        | {"pred_text_large": s.text, "segment": [{"segment": s.text}]}
        | {
            "word": [
                {"word": w.text, "start": w.start - s.start, "end": w.end - s.start}
                for w in s.words
            ]
        }
        for s in segments
    )


@producer("transformers", speakers=False)
def transformers(text, segments, words):
    return {"text": text, "chunks": [{"text": w.text, "timestamp": w[1:3]} for w in words]}


@producer("transformers", "segments", speakers=False)
def transformers_bare_segments(text, segments, words):
    return [{"timestamp": s[1:3], "text": " " + s.text} for s in segments]


def aws_item(word, **more):
    times = {"start_time": str(word.start), "end_time": str(word.end)}
    return times | {"type": "pronunciation", "alternatives": [{"content": word.text}], **more}


@producer("aws")
def aws(text, segments, words):
    results = {
        "transcripts": [{"transcript": text}],
        "items": [aws_item(w, speaker_label=w.speaker) for w in words],
        "audio_segments": [{"transcript": s.text} for s in segments],
    }
    return {"jobName": "job", "results": results}


@producer("aws")
def aws_speakers_apart(text, segments, words):
    labels = [{"start_time": str(w.start), "speaker_label": w.speaker} for w in words]
    results = {"transcripts": [{"transcript": text}], "items": [aws_item(w) for w in words]}
    return {"results": results | {"speaker_labels": {"segments": [{"items": labels}]}}}


@producer("aws")
def aws_channels(text, segments, words):
    channels = [
        {"channel_label": name, "items": [aws_item(w) for w in words if w.speaker == name]}
        for name in "AB"
    ]
    results = {"transcripts": [{"transcript": text}], "items": [aws_item(w) for w in words]}
    return {"results": results | {"channel_labels": {"channels": channels}}}


@producer("deepgram")
def deepgram(text, segments, words):
    def listed(words):
        return [timed(w, "punctuated_word", word=bare(w.text), speaker=w.speaker) for w in words]

    paragraphs = {"transcript": text, "paragraphs": [{"sentences": [timed(s)]} for s in segments]}
    best = {"transcript": text, "words": listed(words), "paragraphs": paragraphs}
    utterances = [timed(s, "transcript", channel=0, words=listed(s.words)) for s in segments]
    return {"results": {"channels": [{"alternatives": [best]}], "utterances": utterances}}


def assembly(said, **more):
    return timed(said, scale=1000, confidence=0.9, speaker=said.speaker, **more)


@producer("assemblyai")
def assemblyai(text, segments, words):
    utterances = [assembly(s, words=[assembly(w) for w in s.words]) for s in segments]
    return {"text": text, "words": [assembly(w) for w in words], "utterances": utterances}


@producer("assemblyai")
def assemblyai_utterances(text, segments, words):
    return [assembly(s, words=[assembly(w) for w in s.words]) for s in segments]


def google_word(word, suffix, **more):
    times = {f"start{suffix}": f"{word.start:g}s"} if word.start else {}
    return times | {f"end{suffix}": f"{word.end:.3f}s", "word": word.text, **more}


@producer("google")
def google_1(text, segments, words):
    best = [
        *(
            {"transcript": s.text, "words": [google_word(w, "Time") for w in s.words]}
            for s in segments
        ),
        {"words": [google_word(w, "Time", speakerTag=w.speaker) for w in words]},
    ]
    return {"response": {"results": [{"alternatives": [each]} for each in best]}}


@producer("google")
def google_2(text, segments, words):
    def listed(words):
        return [google_word(w, "Offset", speakerLabel=w.speaker) for w in words]

    best = [{"transcript": s.text, "words": listed(s.words)} for s in segments]
    return {"results": [{"alternatives": [each]} for each in best]}


def azure_times(said, offset="offsetInTicks", duration="durationInTicks", scale=1e7):
    return {offset: said.start * scale, duration: (said.end - said.start) * scale}


@producer("azure")
def azure(text, segments, words):
    def best(s):
        listed = [azure_times(w) | {"word": bare(w.text)} for w in s.words]
        return {"lexical": bare(s.text), "display": s.text, "words": listed}

    phrases = [
        azure_times(s) | {"channel": 0, "speaker": s.speaker, "nBest": [best(s)]} for s in segments
    ]
    combined = [{"channel": 0, "lexical": bare(text), "display": text}]
    return {"combinedRecognizedPhrases": combined, "recognizedPhrases": phrases}


@producer("azure")
def azure_fast(text, segments, words):
    def part(said, **more):
        times = azure_times(said, "offsetMilliseconds", "durationMilliseconds", 1000)
        return times | {"text": said.text, **more}

    phrases = [part(s, speaker=s.speaker, words=[part(w) for w in s.words]) for s in segments]
    return {"combinedPhrases": [{"text": text}], "phrases": phrases}


@producer("elevenlabs")
def elevenlabs(text, segments, words):
    items = []
    for word in words:
        space = word._replace(text=" ", start=word.end, end=word.end + 0.5)
        items += [timed(word, type="word", speaker_id=word.speaker), timed(space, type="spacing")]
    return {"language_code": "eng", "text": text, "words": items[:-1]}


@producer("watson")
def watson(text, segments, words):
    def best(s):
        rated = [[w.text, 0.9] for w in s.words]
        return {
            "transcript": s.text,
            "timestamps": [w[:3] for w in s.words],
            "word_confidence": rated,
        }

    labels = [{"from": w.start, "to": w.end, "speaker": w.speaker} for w in words]
    results = [{"final": True, "alternatives": [best(s)]} for s in segments]
    return {"result_index": 0, "results": results, "speaker_labels": labels}


@producer("speechmatics")
def speechmatics(text, segments, words):
    def result(w):
        best = {"content": w.text, "speaker": w.speaker}
        return {"alternatives": [best], "start_time": w.start, "end_time": w.end, "type": "word"}

    return {"format": "2.9", "results": [result(w) for w in words]}


@producer("rev.ai")
def rev(text, segments, words):
    def elements(s):
        said = [{"type": "text", "value": w.text, "ts": w.start, "end_ts": w.end} for w in s.words]
        return [each for word in said for each in (word, {"type": "punct", "value": " "})][:-1]

    return {"monologues": [{"speaker": s.speaker, "elements": elements(s)} for s in segments]}


@producer("gladia")
def gladia(text, segments, words):
    said = [
        timed(s, speaker=s.speaker, words=[timed(w, "word") for w in s.words]) for s in segments
    ]
    return {"result": {"transcription": {"full_transcript": text, "utterances": said}}}


@producer("podcast")
def podcast(text, segments, words):
    parts = [
        {"speaker": w.speaker, "startTime": w.start, "endTime": w.end, "body": w.text}
        for w in words
    ]
    return {"version": "1.0.0", "segments": parts}


@producer("deepgram")
def deepgram_live(text, segments, words):
    def result(s):
        said = [timed(w, "punctuated_word", word=bare(w.text), speaker=w.speaker) for w in s.words]
        return {
            "is_final": True,
            "channel": {"alternatives": [{"transcript": s.text, "words": said}]},
        }

    return json_lines([{"type": "Metadata"}, *map(result, segments)])


@producer("google")
def google_batch(text, segments, words):
    def best(s):
        said = [google_word(w, "Offset", speakerLabel=w.speaker) for w in s.words]
        return {"alternatives": [{"transcript": s.text, "words": said}]}

    inner = {"transcript": {"results": [best(s) for s in segments]}}
    return {"response": {"results": {"gs://b/a.wav": inner | {"inlineResult": inner}}}}


@producer("whisper", "segments")
def mistral(text, segments, words):
    return {"text": text, "segments": [timed(s, speaker_id=s.speaker) for s in segments]}


@producer("funasr")
def funasr(text, segments, words):
    def stamps(words):
        return [[int(1000 * w.start), int(1000 * w.end)] for w in words]

    sentences = [timed(s, scale=1000, spk=s.speaker, timestamp=stamps(s.words)) for s in segments]
    return [{"key": "a", "text": text, "timestamp": stamps(words), "sentence_info": sentences}]


@producer("sherpa-onnx", "starts", speakers=False)
def sherpa_onnx(text, segments, words):
    tokens = ["▁" + w.text for w in words]
    return {"text": text, "timestamps": [w.start for w in words], "tokens": tokens, "words": []}


@producer("tsv", "segments", speakers=False)
def whisper_tsv(text, segments, words):
    rows = (f"{1000 * s.start:.0f}\t{1000 * s.end:.0f}\t{s.text}\n" for s in segments)
    return "start\tend\ttext\n" + "".join(rows)


@producer("tsv", "segments")
def audacity(text, segments, words):
    return "".join(f"{s.start}\t{s.end}\t[[{s.speaker}]]{s.text}\n" for s in segments)


@producer("csv", "segments")
def whisper_cpp_csv(text, segments, words):
    file = io.StringIO()
    rows = ((int(1000 * s.start), int(1000 * s.end), s.speaker, " " + s.text) for s in segments)
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return "start,end,speaker,text\r\n" + file.getvalue()


@producer("whisper-console", "segments", speakers=False)
def console(text, segments, words):
    rows = (f"[00:{s.start:06.3f} --> 00:{s.end:06.3f}]  {s.text}\n" for s in segments)
    return "Detected language: English\n" + "".join(rows)


@producer("whisper-console", "segments", speakers=False)
def own_script(text, segments, words):
    rows = "".join(f"{s.start:.2f} - {s.end:.2f}: {s.text}\n" for s in segments)
    # One such line alone could be prose, and lines with no letter are only numbers.
    return (
        rows
        if len(segments) > 1 and any(map(str.isalpha, text))
        else console(text, segments, words)
    )


@producer("trn", "none", speakers=False)
def trn(text, segments, words):
    return "".join(f"{s.text} (call_{n:04})\n" for n, s in enumerate(segments))


@producer("stm", "segments")
def stm(text, segments, words):
    rows = (f"call 1 {s.speaker} {s.start} {s.end} <o,f0,male> {s.text}\n" for s in segments)
    return ";; a comment\n" + "".join(rows)


@producer("ctm")
def ctm(text, segments, words):
    return "".join(f"call 1 {w.start} 0.5 {w.text} NA lex {w.speaker}\n" for w in words)


@producer("kaldi", "none", speakers=False)
def kaldi(text, segments, words):
    return "".join(f"call_{n:04} {s.text}\n" for n, s in enumerate(segments))


@producer("jsonl", "none", speakers=False)
def rows(text, segments, words):
    return json_lines({"id": n, "text": s.text} for n, s in enumerate(segments))

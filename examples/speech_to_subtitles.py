"""From a 16 kHz mono WAV file to SRT, through wav2vec 2.0. Needs the `train` extra."""

import argparse
import sys
import wave

import numpy as np
import torch
from transformers import Wav2Vec2ForCTC, Wav2Vec2Processor

import virgule

RECOGNIZER = "facebook/wav2vec2-base-960h"
SAMPLE_RATE = 16_000


def recognize(path: str) -> list[tuple[str, float, float]]:
    with wave.open(path) as audio:
        if (audio.getframerate(), audio.getnchannels(), audio.getsampwidth()) != (
            SAMPLE_RATE,
            1,
            2,
        ):
            sys.exit(f"{path} must be 16 kHz, mono, 16-bit")
        samples = np.frombuffer(audio.readframes(audio.getnframes()), np.int16) / 32768
    processor = Wav2Vec2Processor.from_pretrained(RECOGNIZER)
    model = Wav2Vec2ForCTC.from_pretrained(RECOGNIZER, use_safetensors=True)
    with torch.inference_mode():
        logits = model(**processor(samples, sampling_rate=SAMPLE_RATE, return_tensors="pt")).logits
    heard = processor.tokenizer.decode(logits[0].argmax(-1), output_word_offsets=True)
    step = model.config.inputs_to_logits_ratio / SAMPLE_RATE
    return [
        (w["word"], w["start_offset"] * step, w["end_offset"] * step) for w in heard.word_offsets
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wav")
    words = recognize(parser.parse_args().wav)
    print(*(text for text, _, _ in words), file=sys.stderr)
    print(virgule.restore_words(words, "en").render("srt"), end="")


if __name__ == "__main__":
    main()

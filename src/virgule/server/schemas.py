"""The shapes of requests and replies."""

from collections.abc import Iterable
from typing import Annotated, Literal

from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Field

from virgule.formats.glossaryfile import glossary_terms
from virgule.formats.registry import INPUT_FORMATS, OUTPUT_FORMATS
from virgule.models.sizes import SizeName
from virgule.pipeline.options import Options
from virgule.stream import DEFAULT_LOOKAHEAD

Lang = Annotated[str, Field(max_length=35, description="en, zh, tr, ar or another code")]
InputFormat = Annotated[str, Field(json_schema_extra={"enum": [*INPUT_FORMATS]})]
OutputFormat = Annotated[str, Field(json_schema_extra={"enum": [*OUTPUT_FORMATS]})]


class _Options(BaseModel):
    model_config = ConfigDict(extra="forbid")

    lang: Lang | None = None
    size: SizeName | None = None
    replace: bool = False
    density: float | None = None
    by_line: bool = False

    def options(self, terms: Iterable[str]) -> Options:
        """The library's record of this request, with the glossary's terms."""
        shared = self.model_dump(include={"lang", "replace", "density", "by_line", "paragraphs"})
        return Options(**shared, glossary=glossary_terms(list(terms)))


class _WholeTextOptions(_Options):
    paragraphs: bool = False


class TextRequest(_WholeTextOptions):
    text: str
    glossary: list[str] = []


class FileRequest(_WholeTextOptions):
    file: UploadFile
    glossary: Annotated[
        list[UploadFile | str], Field(description="Fields or files, with one term a line")
    ] = []
    to: OutputFormat | None = None
    format: InputFormat | None = None
    encoding: Annotated[str, Field(max_length=35)] | None = None
    resegment: bool = False
    line_length: Annotated[int, Field(le=200)] | None = None
    lines: Annotated[int, Field(le=10)] = 2
    duration: float = 7.0
    reading_speed: float | None = None


class StreamOptions(_Options):
    lookahead: int = DEFAULT_LOOKAHEAD
    partial_words: bool = False


class StreamMessage(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: Annotated[str, Field(max_length=4096)] = ""
    flush: bool = False
    partial: Annotated[str, Field(max_length=4096)] | None = None
    glossary: list[str] | None = None


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    version: str
    languages: list[str]
    sizes: list[str]


class Problem(BaseModel):
    detail: str
    field: Annotated[str | None, Field(description="The field that would mend it")] = None

"""The voice of any server that has OpenAI's `/audio/speech`. It is made and run as a user's own class is."""

import json
import os
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any, Literal

import httpx
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from realizer.base.errors import RealizerError, unknown
from realizer.speech.audio_parts import has_signature
from realizer.speech.sound import RATES

_PIECE_BYTES = 1_024
_MOST_ERROR_BYTES = 65_536
_NEEDED = {"base_url": "the server's address, such as http://localhost:8880/v1", "model": "as the server calls it"}


class _Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    base_url: str
    model: str = Field(min_length=1)
    voice: str | None = None
    speed: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    instructions: str | None = None
    response_format: Literal["pcm", "wav", "flac", "mp3", "opus", "aac"] = "pcm"
    sample_rate: int = Field(default=24_000, ge=RATES[0], le=RATES[-1])
    """Of `pcm`, which has no header."""
    api_key: str | None = Field(default=None, repr=False)
    api_key_env: str | None = Field(default=None, repr=False)

    def key(self) -> str:
        """No message quotes the key; nor the variable's name, since a key is easily written in its place."""
        if self.api_key is not None and self.api_key_env is not None:
            raise RealizerError("give api_key or api_key_env, not both")
        key = (os.environ.get(self.api_key_env, "") if self.api_key_env else self.api_key or "").strip()
        if self.api_key_env is not None and not key:
            raise RealizerError("the environment variable that api_key_env names is not set")
        if not (key.isascii() and key.isprintable()):
            raise RealizerError("its key has a line break or a character that is not ASCII")
        return key

    def url(self) -> httpx.URL:
        try:
            url = httpx.URL(self.base_url.strip())
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host:
            raise RealizerError(f"base_url must be {_NEEDED['base_url']}")
        if url.userinfo:
            raise RealizerError("base_url must have no user or password; give api_key or api_key_env")
        return url.copy_with(path=url.path.rstrip("/").removesuffix("/audio/speech") + "/audio/speech")


def check_options(name: str, options: Mapping[str, Any]) -> None:
    """Raise unless a voice can be made of them. The server is not asked."""
    try:
        checked = _Options(**options)
        checked.url()
        checked.key()
    except RealizerError as error:
        raise RealizerError(f"the voice '{name}': {error.message}") from None
    except ValidationError as error:
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        option = str(fault["loc"][0])
        if fault["type"] == "extra_forbidden":
            allowed = [*_Options.model_fields, "language", "time_limit", "concurrency"]
            raise RealizerError(unknown(f"option of the voice '{name}'", option, allowed)) from None
        if fault["type"] == "missing":
            place = "give it under [voices] in realizer.toml, or to add_voice"
            raise RealizerError(f"the voice '{name}' needs the option {option}, {_NEEDED[option]}; {place}") from None
        raise RealizerError(f"the voice '{name}': {option}: {fault['msg']}") from None


class OpenAIVoice:
    """A `UserVoice` that yields the server's answer as it comes."""

    def __init__(self, **options: Any) -> None:
        self._options = _Options(**options)
        self._url, self._key = self._options.url(), self._options.key()
        self._client = httpx.Client(
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=None,  # The voice's time limit covers it.
            follow_redirects=False,
            trust_env=self._url.scheme == "https",  # Without TLS, a proxy would read the key.
        )

    def speak(self, text: str) -> Iterator[bytes | tuple[bytes, int]]:
        try:
            yield from self._pieces(text)
        except (httpx.HTTPError, RealizerError) as error:
            cause = error.message if isinstance(error, RealizerError) else f"{type(error).__name__}: {error}"
            # Servers quote a key that they refuse, and warnings go to every client of the service.
            raise RealizerError(cause.replace(self._key, "[key]") if self._key else cause) from None

    def _pieces(self, text: str) -> Iterator[bytes | tuple[bytes, int]]:
        options = self._options
        body = options.model_dump(
            include={"model", "voice", "speed", "instructions", "response_format"}, exclude_none=True
        )
        with self._client.stream("POST", self._url, json=body | {"input": text}) as response:
            status, content = response.status_code, response.headers.get("content-type", "").lower()
            if response.has_redirect_location:
                raise RealizerError(f"the server redirects ({status}), which is not followed; correct base_url")
            if not response.is_success or "json" in content or content.startswith("text/"):
                said = _error_message(next(response.iter_bytes(_MOST_ERROR_BYTES), b""))
                raise RealizerError(f"the server answered {status}: {said or response.reason_phrase}")
            pieces = response.iter_bytes(_PIECE_BYTES)
            first = next(pieces, b"")
            # Some servers send a file whatever is asked, and that would play as loud noise.
            is_file = options.response_format != "pcm" or ("pcm" not in content and has_signature(first))
            for piece in chain([first], pieces):
                yield piece if is_file else (piece, options.sample_rate)


def _error_message(body: bytes) -> str:
    """OpenAI puts it under `error.message`, and FastAPI under `detail`."""
    text = body.decode(errors="replace")
    try:
        said = json.loads(text)
    except ValueError:
        return " ".join(text.split())
    for key in ("detail", "message", "error", "message"):
        said = said.get(key) or said if isinstance(said, dict) else said
    return str(said)

"""A conductor beats time to a recording, which it hears as it plays. With none, a small band speeds up."""

import argparse
import mimetypes
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import av
import numpy as np
from band import RATE, play_music
from numpy.typing import NDArray
from playing import SERVICE, Showing, World
from user import beats

from realizer import Realizer, RealizerError, Tick, save

MUSIC = """
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" xmlns:bmlt="http://hmi.ewi.utwente.nl/bmlt" id="music">
  <bmlt:audiofile id="sound" fileName="music.wav"><bmlt:parameter name="lips" value="false"/></bmlt:audiofile>
</bml>"""
READY = """
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" xmlns:bmlt="http://hmi.ewi.utwente.nl/bmlt" id="ready">
  <bmlt:procanimation id="arm" name="conduct_2" start="0" end="band:tick{0}">
    <bmlt:parameter name="size" value="0"/>
  </bmlt:procanimation>
</bml>"""
BAR = """
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" xmlns:bmlt="http://hmi.ewi.utwente.nl/bmlt" id="bar{bar}">
  <bmlt:procanimation id="arm" name="conduct_4" start="{after}:arm:end" end="band:tick{3}"/>
  <constraint>
    <synchronize><sync ref="arm:beat2"/><sync ref="band:tick{0}"/></synchronize>
    <synchronize><sync ref="arm:beat3"/><sync ref="band:tick{1}"/></synchronize>
    <synchronize><sync ref="arm:beat4"/><sync ref="band:tick{2}"/></synchronize>
  </constraint>
</bml>"""
TEMPI = [80 + 2 * beat for beat in range(21)]
BAND = np.linspace(90, 120, 48)
"""The tempo of each beat of the band's piece."""


def read(path: Path) -> NDArray[np.int16]:
    """The sound of any file that FFmpeg knows, in mono at `RATE`."""
    resampler = av.AudioResampler("s16", "mono", RATE)
    try:
        with path.open("rb") as file, av.open(file, "r", metadata_errors="ignore") as container:
            frames = container.decode(audio=0) if container.streams.audio else ()
            pieces = [each.to_ndarray()[0] for frame in frames for each in resampler.resample(frame)]
    except (OSError, ValueError, av.FFmpegError) as error:
        raise RealizerError(f"cannot read it: {getattr(error, 'strerror', error)}", file=str(path)) from None
    if not pieces:
        raise RealizerError("it has no sound", file=str(path))
    return np.concatenate(pieces)


def conducting(r: World, music: NDArray[np.int16]) -> Iterator[Tick]:
    """Plays the music, and gives the anticipator what has been played. Two bars are always planned ahead."""
    r.add_asset("music.wav", music.tobytes(), sample_rate=RATE)
    r.add_anticipator("band", "music")
    r.perform(MUSIC)
    r.perform(READY.format(1))
    blocks, bars = ["ready", perform_bar(r, 0, after="ready"), perform_bar(r, 1, after="bar0")], 2
    began, heard, is_playing = None, 0, True
    while is_playing:
        yield (tick := r.step())
        for message in tick.feedback:
            if message.id == "music:sound:start":
                began = message.global_time
            elif message.id == "music:end":
                is_playing = False
            elif (ended := message.id.removesuffix(":end")) in blocks and message.type == "blockProgress":
                blocks.remove(ended)
                blocks.append(perform_bar(r, bars, after=blocks[-1]))
                bars += 1
        if began is not None and (played := round((r.time - began) * RATE)) > heard:
            r.hear(music[heard:played], RATE, id="band")
            heard = played
    for block in reversed(blocks):
        r.interrupt(block)
    yield from r.run(1.0)


def perform_bar(r: World, bar: int, after: str) -> str:
    """It begins where the block before it ends, which is on a tick unless the arm could not be there in time."""
    return r.perform(BAR.format(*range(4 * bar + 2, 4 * bar + 6), bar=bar, after=after)).id


def conduct_recording(r: World, music: NDArray[np.int16] | None = None) -> None:
    for _ in conducting(r, play_music(BAND) if music is None else music):
        pass


def conduct(r: World, tempi: Sequence[float] = TEMPI) -> None:
    """The same from taps, with no sound. The hand is held ready for one bar, and the others are planned at once."""
    r.add_anticipator("band", "tempo-tracker")
    last = r.perform(READY.format(5)).id
    for bar in range(1, (len(tempi) - 1) // 4):
        last = perform_bar(r, bar, after=last)
    for time in beats(r, (60 / bpm for bpm in tempi)):
        r.observe("band", {}, time)
    list(r.run())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", nargs="?", help="a file of sound or video")
    parser.add_argument("url", nargs="?", help="the service, or HOST:PORT/worlds/NAME")
    parser.add_argument("-o", "--output", action="append", help="write a file, such as out.mp4, with no service")
    parser.add_argument("--taps", action="store_true", help="follow scripted taps instead, in the service")
    given = parser.parse_intermixed_args()
    if given.recording and not given.url and not is_recording(given.recording):
        given.recording, given.url = None, given.recording
    if given.taps and (given.recording or given.output):
        parser.error("--taps takes no recording and no output")
    if given.output and given.url:
        parser.error(f"there is no file {given.url}, and --output uses no service")
    try:
        music = read(Path(given.recording)) if given.recording else play_music(BAND)
        if given.output:
            for path in map(Path, given.output):
                if given.recording and path.exists() and path.samefile(given.recording):
                    raise RealizerError("it is the recording, and would be overwritten", file=str(path))
            with Realizer() as r:
                save(r, conducting(r, music), *given.output)
        else:
            with Showing(given.url or SERVICE) as world:
                conduct(world) if given.taps else conduct_recording(world, music)
    except RealizerError as error:
        sys.exit(str(error))


def is_recording(argument: str) -> bool:
    """Or else it is an address, which may be given alone."""
    return Path(argument).exists() or (mimetypes.guess_type(argument)[0] or "").startswith(("audio/", "video/"))


if __name__ == "__main__":
    main()

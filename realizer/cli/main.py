"""The commands and their options. Each imports what it needs when it runs, so that `--help` is instant."""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperGroup

from realizer.base.errors import RealizerError
from realizer.base.files import tracking_inputs
from realizer.base.limits import USUAL_LIMITS, limit_scope
from realizer.cli.output import guarded_streams, print_message


class _Commands(TyperGroup):
    def main(self, *arguments: Any, **options: Any) -> Any:
        """What holds for every command. `base.files` writes over none of the inputs that are tracked here."""
        with guarded_streams(), tracking_inputs(), limit_scope(USUAL_LIMITS):
            return super().main(*arguments, **options)

    def invoke(self, ctx: Any) -> Any:
        """Bad input ends any command with its message and the status 1."""
        try:
            return super().invoke(ctx)
        except RealizerError as error:
            print(error, file=sys.stderr)
            raise typer.Exit(1) from None


app = typer.Typer(
    cls=_Commands,
    help="Make a virtual human perform BML: speech, gestures, gaze and expressions, in exact time.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


Format = Annotated[Literal["table", "json"], typer.Option(help="How feedback is printed.")]
Url = Annotated[str, typer.Option(help="The service, or one of its worlds.")]
_USUAL_URL = "http://127.0.0.1:8000"
ConfigFile = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="Settings. [default: ./realizer.toml, if it is there]"),
]
Avatar = Annotated[Path | None, typer.Option(metavar="FILE", help="A GLB or VRM file.")]
Voice = Annotated[str | None, typer.Option(help="A voice or language from `realizer list voices`.")]

Fps = Annotated[
    int | None,
    typer.Option(
        min=1,
        max=USUAL_LIMITS.frames_a_second,
        help="Frames a second of motion files. [default: as it is; BAP, FAP: 25]",
    ),
]
Signs = Annotated[Literal["standard", "greta"] | None, typer.Option(help="Those of a .bap file. [default: greta]")]
FapHead = Annotated[
    bool | None, typer.Option("--fap-head", help="Put the head in a .fap file, for a player that gets no .bap.")
]
Quality = Annotated[
    int | None, typer.Option(min=1, max=31, help="Of an .rzc file: 1 is the finest, 31 the coarsest. [default: 8]")
]
Dct = Annotated[bool | None, typer.Option("--dct", help="Code an .rzc file in blocks of 16 frames.")]
Token = Annotated[str | None, typer.Option(envvar="REALIZER_TOKEN", help="What clients of the service must send.")]


@app.command()
def serve(
    host: Annotated[str | None, typer.Option(help="[default: 127.0.0.1]")] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="0 takes a free one. [default: 8000]")] = None,
    config: ConfigFile = None,
    avatar: Avatar = None,
    voice: Voice = None,
    token: Token = None,
    allow_origin: Annotated[
        list[str] | None, typer.Option(metavar="ORIGIN", help="A page that may use it, as http://localhost:5173.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, max=1_000, metavar="N", help="Spread the worlds over this many processes.")
    ] = None,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run those on a Ray cluster: HOST:PORT, auto or local.")
    ] = None,
    vmc: Annotated[str | None, typer.Option(metavar="HOST:PORT", help="Send the character there, by VMC.")] = None,
    vmc_in: Annotated[
        str | None, typer.Option(metavar="[HOST:]PORT", help="Let a VMC tracker drive it. [default host: 127.0.0.1]")
    ] = None,
    vmc_character: Annotated[str | None, typer.Option(metavar="ID", help="For both. [default: the first]")] = None,
    verbose: Annotated[bool, typer.Option("--verbose", help="Log each block and warning.")] = False,
) -> None:
    """Start the service."""
    from realizer.cli.settings import checked_settings, voice_advice
    from realizer.server import http_server

    origins = tuple(allow_origin) if allow_origin else None
    network = {"host": host, "port": port, "vmc": vmc, "vmc_in": vmc_in, "vmc_character": vmc_character}
    network |= {"workers": workers, "ray": ray}
    chosen = checked_settings(config, avatar=avatar, voice=voice, token=token, allow_origins=origins, **network)
    if advice := voice_advice(chosen):
        print(advice, file=sys.stderr)
    http_server.serve(chosen, lambda line: print(line, file=sys.stderr, flush=True), verbose=verbose)


@app.command()
def run(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="BML blocks; - is standard input.")],
    output: Annotated[
        list[Path] | None,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            help="By its ending: .wav .vtt .png .mp4 .glb .vrma .bvh .bap .fap .csv .rzc",
        ),
    ] = None,
    format: Annotated[Literal["table", "json", "xml"], typer.Option(help="How feedback is printed.")] = "table",
    config: ConfigFile = None,
    avatar: Avatar = None,
    voice: Voice = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same idle life.")] = 0,
    idle: Annotated[bool, typer.Option(help="Blinks, breath, glances and shifts of weight.")] = True,
    physics: Annotated[bool, typer.Option(help="Allow a physical rest pose.")] = True,
    character: Annotated[str | None, typer.Option(metavar="ID", help="Write this character alone.")] = None,
    together: Annotated[bool, typer.Option("--together", help="Send all files at once, as for a dialogue.")] = False,
    fps: Fps = None,
    signs: Signs = None,
    fap_head: FapHead = None,
    quality: Quality = None,
    dct: Dct = None,
) -> None:
    """Perform files in turn, faster than real time, and print the feedback."""
    from realizer.cli.run import check_names, perform_files
    from realizer.cli.settings import checked_settings
    from realizer.engine.api import Realizer
    from realizer.formats.motion_files import WriteOptions

    check_names(output or [])
    style = WriteOptions.given(fps=fps, signs=signs, fap_head=fap_head, quality=quality, dct=dct)
    chosen = checked_settings(config, avatar=avatar, voice=voice)
    with Realizer(chosen, seed=seed, idle=idle, physics=physics) as realizer:
        all_performed = perform_files(realizer, files, output or [], format, character, style, together)
    raise typer.Exit(0 if all_performed else 1)


@app.command()
def send(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A BML block; - is standard input.")],
    url: Url = _USUAL_URL,
    format: Format = "table",
    token: Token = None,
) -> None:
    """Post a block to the service, and follow its feedback."""
    from realizer.cli.audio import audio_beside
    from realizer.cli.sources import read_source
    from realizer.client.sender import send_block

    bml = read_source(file)
    for message in send_block(bml, url, token, file, audio_beside(file, bml)):
        print_message(message, format)


@app.command()
def listen(
    url: Url = _USUAL_URL,
    sound: Annotated[
        Literal["play", "pcm", "none"], typer.Option(help="pcm: 24 kHz, 16 bits, mono, to standard output.")
    ] = "play",
    format: Format = "table",
    token: Token = None,
) -> None:
    """Play a world's sound, and print its feedback."""
    from realizer.cli.listen import listen_to

    if sound == "pcm" and sys.stdout.isatty():
        raise typer.BadParameter("--sound pcm writes samples; pipe them to a player or a file")
    listen_to(url, token, sound, format)


@app.command()
def say(
    text: Annotated[
        str | None, typer.Argument(metavar="TEXT", help="With tags such as [nod]; - is standard input.")
    ] = None,
    audio: Annotated[
        str | None, typer.Option(metavar="FILE", help="A recording, with or without its TEXT; - is standard input.")
    ] = None,
    sample_rate: Annotated[int | None, typer.Option(metavar="HERTZ", help="The audio is raw and mono.")] = None,
    audio_format: Annotated[str, typer.Option(help="Of raw audio: pcm16, float32, mulaw or alaw.")] = "pcm16",
    url: Url = _USUAL_URL,
    output: Annotated[
        list[Path] | None,
        typer.Option("--output", "-o", metavar="OUT", help="Write this as `run` does, and use no service."),
    ] = None,
    format: Format = "table",
    fap_head: FapHead = None,
    auto: Annotated[bool, typer.Option(help="Add gestures, nods and brows by rule.")] = True,
    config: ConfigFile = None,
    avatar: Avatar = None,
    voice: Voice = None,
    token: Token = None,
) -> None:
    """Have plain text or a recording said. Standard input is spoken as it comes."""
    from realizer.cli.sources import pieces_to_say
    from realizer.client.sender import send_pieces

    if text is None and audio is None:
        raise typer.BadParameter("give a text, or a recording with --audio", param_hint="TEXT")
    if text == audio == "-" or (sample_rate and audio is None):
        raise typer.BadParameter(
            "only one of the two can be standard input" if audio else "--sample-rate needs --audio"
        )
    pieces = pieces_to_say(text or "", audio, sample_rate, audio_format, is_live=not output)
    if not output:
        if config or avatar or voice or fap_head:
            raise typer.BadParameter("--config, --avatar, --voice and --fap-head go with -o; a service has its own")
        for message in send_pieces(pieces, url, token, auto=auto):
            print_message(message, format)
        return

    from realizer.cli.run import check_names, perform_piece
    from realizer.cli.settings import checked_settings
    from realizer.engine.api import Realizer
    from realizer.formats.motion_files import WriteOptions

    check_names(output)
    with Realizer(checked_settings(config, avatar=avatar, voice=voice)) as realizer:
        style = WriteOptions.given(fap_head=fap_head)
        perform_piece(realizer, next(pieces), output, format, style, auto=auto)


@app.command()
def check(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="- is standard input.")],
    config: ConfigFile = None,
    strict: Annotated[bool, typer.Option("--strict", help="Refuse a block that is not exactly BML 1.0.")] = False,
) -> None:
    """Check BML, motion units, bindings, avatars and settings."""
    from realizer.cli.check import check_files
    from realizer.cli.settings import settings

    if not check_files(files, settings(config), strict):
        raise typer.Exit(1)


@app.command()
def convert(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="IN...", help="A block, motion or a unit; or files of Greta's lexicon, or their folder."
        ),
    ],
    out: Annotated[
        Path, typer.Argument(metavar="OUT", help="BML 1.0 or a unit (.xml), motion, a .png, or a new folder.")
    ],
    start: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Motion: keep from here. [default: found]")
    ] = None,
    end: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Motion: keep up to here. [default: found]")
    ] = None,
    parts: Annotated[
        str | None,
        typer.Option(help="To a unit: any of left_arm,right_arm,trunk,legs; or face. [default: those that move]"),
    ] = None,
    sync: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=SECONDS", help="To a unit: put a sync point at this time of the file."),
    ] = None,
    animation: Annotated[str | None, typer.Option(metavar="NAME", help="Of a GLB. [default: the first]")] = None,
    signs: Signs = None,
    fap_head: FapHead = None,
    fps: Fps = None,
    quality: Quality = None,
    dct: Dct = None,
    avatar: Avatar = None,
) -> None:
    """Turn the files of other tools into ours, and go between motion formats."""
    from realizer.cli.convert import convert_files
    from realizer.cli.convert_motion import Options

    convert_files(files, out, Options(start, end, parts, sync, animation, signs, fap_head, fps, quality, dct, avatar))


@app.command("list")
def list_lexicon(
    kind: Annotated[
        str | None,
        typer.Argument(
            help="gestures, heads, faces, actionUnits, postures, moods, motionUnits, controllers, voices or elements."
        ),
    ] = None,
    config: ConfigFile = None,
) -> None:
    """List what the character can do."""
    from realizer.cli.listing import print_lexicon
    from realizer.cli.settings import settings
    from realizer.engine.api import Realizer

    print_lexicon(Realizer(settings(config)).lexicon(), kind)

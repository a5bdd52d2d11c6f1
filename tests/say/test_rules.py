"""The behaviors that go with plain words."""

import re

import numpy as np
import pytest
from lxml import etree
from stage import Stage, block, degrees_between, eye_error, finger_error, forward, ms
from typer.testing import CliRunner

from benchmarks.liveliness import TEXTS
from realizer import RealizerError
from realizer.base.files import data_folder
from realizer.base.xml import read_xml
from realizer.cli.main import app
from realizer.lexicon.lexicon import Lexicon, shipped_lexicon
from realizer.say.reader import Reader
from realizer.say.rules import BehaviorGenerator

pytestmark = pytest.mark.together

TARGETS = ("camera", "bluebox", "front_door", "window", "monaLisa")
BEATS = {"beat", *(f"beat_{name}" for name in ("open", "close", "forward", "side", "roll", "down", "lift", "wide"))}
INCLUDE = '<Rule include="shipped"/>'
LONG_TURN = "When the rain had stopped, we walked down to the harbour and looked at the boats in the evening light."


def shown(text, lexicon=None, language="en-us", targets=TARGETS, **options):
    lexicon = lexicon or shipped_lexicon()
    reader, generator, clauses = Reader(lexicon), BehaviorGenerator(lexicon, language, targets), []
    reader.read(text, final=True)
    for clause in reader.clauses:
        clauses.append(clause.text)
        for mark in reversed(generator.marks(clause, **options)):
            clauses[-1] = f"{clauses[-1][: mark.place]}<{mark.label}>{clauses[-1][mark.place :]}"
    return " ".join(clauses)


def labels(text, *arguments, **options):
    return set(re.findall(r"<(\w+)>", shown(text, *arguments, **options)))


def own(*bindings):
    """A lexicon with a file for each of these."""
    files = {f"f{n}": read_xml(f"<textbinding>{rules}</textbinding>", f"f{n}.xml") for n, rules in enumerate(bindings)}
    return Lexicon(bindings=[files])


@pytest.mark.parametrize(
    "expected",
    [
        "The shop is <shake>not open.",
        "In all those years she <shake><negate>never left.",
        "<nod>Yes, of course.",
        "No <smile><nod>problem.",
        "The cheaper one is fine by them, <contrast>but it is slow.",
        "Is the train on <ask>time?",
        "The decision is up to <you>you.",
        "The idea came from <me>my sister.",
        "Late in the evening the <whole>whole town came.",
        "The elephant was <big>enormous.",
        "The crack is <small>tiny.",
        "The recipe has <count_3>three steps.",
        "It works with fruit such as <list>apples.",
        "That was many years <past>ago.",
        "The parcel comes <future>tomorrow.",
        "The ferry will <weigh>perhaps be late.",
        "The soup was very <chop>hot.",
        "<smile>Hello!<wave>",
        "<nod>Thank you so <hand_on_heart>much.",
        "Go out by the <pointing><gaze>front door.",
        "Open the lid of the <pointing>blue box.",
        "People queue to see <pointing>Mona Lisa.",
    ],
)
def test_words_get_what_they_mean(expected):
    wanted = set(re.findall(r"<(\w+)>", expected))
    text = shown(re.sub(r"<\w+>", "", expected))
    assert re.sub(r"<(\w+)>", lambda found: found[0] if found[1] in wanted else "", text) == expected


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("No problem.", "shake negate"),
        ("No wonder she left.", "shake negate"),
        ("It is not only cheap.", "shake negate"),
        ("That is not bad.", "shake negate"),
        ("I can't wait to go.", "shake negate"),
        ("Isn't it lovely?", "shake negate"),
        ("Please don't stop.", "shake negate"),
        ("It is a no-brainer.", "shake negate"),
        ("I couldn't agree more.", "shake negate"),
        ("It is nothing but joy.", "shake negate"),
        *[(text, "nod") for text in ("I'm not sure.", "Turn right.", "Left, right, left.", "Of course not!", "Yes?")],
        ("The kitchen is not big.", "big beat_wide"),
        ("It isn't, in my view, enormous.", "big"),
        ("An enormous house is not what we want.", "big"),
        ("They say that it is a big deal.", "big"),
        ("The job was anything but small.", "small"),
        ("It was strange, you know.", "you offer"),
        ("The ticket costs twenty three dollars.", "count_3"),
        ("The journey takes 1.5 hours.", "count_5 count_1"),
        ("She is one of the doctors.", "count_1"),
        ("The prices have stopped rising.", "rising"),
        ("Thanks to the storm, we stayed in.", "hand_on_heart smile"),
        ("The neighbour never says hello.", "wave"),
        ("Now smile at the camera.", "pointing gaze"),
        ("It closed the window of opportunity.", "pointing gaze"),
        ("Every room needs a window.", "pointing gaze"),
    ],
)
def test_idioms_and_negated_words_are_not_taken_literally(text, wrong):
    assert labels(text).isdisjoint(wrong.split())


def test_a_negation_ends_with_its_sentence():
    assert "big" in labels("It is not a mouse. That animal is enormous.")


def test_beats_go_on_emphasized_words_and_on_new_ones_with_content():
    assert re.search(r"<\w+>cat\b", shown("The elephants saw a **cat** yawning."))
    assert re.search(r"<beat\w*>(<\w+>)?elephants", shown("And there were cats and elephants."))
    assert re.search(r"<beat\w*>cats and elephants", shown("Elephants? And there were cats and elephants."))
    assert labels("That was what they had been.") == set()


def test_without_beats_only_meanings_are_left():
    assert labels("The **grey** elephant that came to the village was enormous.", beats=False) == {"big", "raise_brows"}


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The animal in the garden is not so big.", "de"),
        ("Ela mora no centro, e não é longe da escola!", "en"),
        ("Le but est large, mais il est loin.", "en"),
        ("We hebben er twee, maar ik wil er nog meer.", "en"),
        ("今天我想给你们讲一讲这座古桥的故事。", "cmn"),
        ("วันนี้อากาศดีมากเราไปเดินเล่นที่สวนสาธารณะกันเถอะ", "th"),
        ("मुझे कल बाज़ार से सब्ज़ियाँ और मिठाइयाँ ख़रीदनी हैं।", "hi"),
    ],
)
def test_other_languages_get_beats_alone(text, language):
    assert set() < labels(text, language=language) - {"raise_brows"} <= BEATS
    assert not re.search(r">[\u0e31\u0e34-\u0e3a\u0e47-\u0e4e\u093c-\u094d]", shown(text, language=language))


def test_a_question_is_one_in_any_script():
    assert all("ask" in labels(text, language="xx") for text in ("你看见狮子了吗？", "هل وصل القطار إلى المحطة؟"))


def test_a_tag_has_its_own_part_and_leaves_the_rest_to_the_rules():
    assert labels("[smile] The new bridge is enormous.") == {"smile", "big"}
    assert labels("[shake] Yes.") == {"shake"}
    assert "big" not in labels("The new bridge is [wave] enormous.")


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_prose_has_many_gestures_and_all_are_performed(text):
    stage = Stage(fps=1)
    stage.say(text, id="u")
    stage.play().assert_clean()
    gestures = {
        name for name, meanings in shipped_lexicon().meanings.items() if any(m.kind == "gesture" for m in meanings)
    }
    points = (re.fullmatch(r"u:auto_(\w+)\.\d+:stroke", m["id"]) for m in stage.messages("syncPointProgress"))
    performed = [found[1] for found in points if found and found[1] in gestures]
    assert performed == [name for name in re.findall(r"<(\w+)>", shown(text, targets=())) if name in gestures]
    assert len(set(performed) - BEATS) >= 8


def test_rules_move_neither_speech_nor_a_tags_stroke():
    def times(auto):
        stage = Stage(fps=2)
        stage.say("Hello! The hall is enormous, [shrug] but nobody ever [point bluebox] goes in.", id="u", auto=auto)
        stage.play().assert_clean()
        return [
            stage.at(f"u:{point}") for point in ("speech:start", "speech:end", "shrug.1:stroke", "pointing.1:stroke")
        ]

    assert times(True) == ms(times(False))


def test_a_beat_does_not_take_the_hand_that_a_tag_would_have():
    stage = Stage(fps=5)
    stage.say("The children walked along the river. [point greensphere] There it is.", id="u")
    frame = stage.play().frame_at(stage.at("u:pointing.1:stroke"))
    assert finger_error(frame, np.array([-1.0, 1.7, 1.5]), "r") < 5


@pytest.mark.parametrize("resting", [False, True])
def test_it_points_at_a_target_that_it_names_and_glances_there_unless_its_gaze_was_set(resting):
    stage, door = Stage(fps=10), np.array([-2.0, 1.2, 1.5])
    stage.set_target("door", door)
    if resting:
        stage.play(block('<gazeShift id="g" target="camera"/>'))
    stage.say("The way out is through the door.", id="u")
    stage.play().assert_clean()
    frame = stage.frame_at(stage.at("u:auto_pointing.1:stroke"))
    assert finger_error(frame, door, "r") < 5
    assert (eye_error(frame, door) < 5) != resting


def looks_away(stage, first, last):
    frames = stage.frames_between(first, last)
    return [degrees_between(forward(frame, "l_eyeball_joint"), [0, 0, 1]) > 4 for frame in frames]


@pytest.mark.parametrize("seed", range(4))
def test_gaze_leaves_at_the_start_of_a_long_turn_and_is_back_for_its_end(seed):
    stage = Stage(fps=10, idle=True, seed=seed)
    stage.say(LONG_TURN, id="u", auto=False)
    end = stage.play().at("u:speech:end")
    assert any(looks_away(stage, 0, 0.7))
    assert not any(looks_away(stage, end - 0.7, end))


def test_gaze_stays_in_a_short_turn_and_where_it_was_put():
    short, fixed = Stage(fps=10, idle=True), Stage(fps=10, idle=True)
    short.say("It is on the left.", auto=False)
    assert not any(looks_away(short.play(), 0, 9))
    fixed.play(block('<gazeShift id="g" target="camera"/>')).say(LONG_TURN)
    assert not any(looks_away(fixed.play(), 1, 9))


def test_a_users_rules_replace_ours_and_keep_apart_by_characters_within_a_clause():
    lexicon = own('<Rule tag="nod" words="ja 对"/><Rule tag="beat" letters="6" apart="20"/>')
    assert shown("Ja, ja ja, no problem. 对，不对", lexicon) == "<nod>Ja, <nod>ja ja, no <beat>problem. <nod>对， 不对"
    assert shown("Wonderful things happened quickly", lexicon) == "Wonderful things <beat>happened quickly"


def test_users_extend_the_rules_from_several_files():
    lexicon = own(
        f'<Rule tag="round" phrases="a *ball of, 地球" unless="@negation" room="1 0.4"/>{INCLUDE}',
        f'<Rule idiom="true" phrases="giant panda"/><Rule name="negation" words="nix"/>{INCLUDE}',
    )
    assert "<round>ball" in shown("In the basket was a ball of wool.", lexicon)
    assert "<round>地球" in shown("我们大家都住在地球上。", lexicon)
    assert "round" not in labels("Nix in the basket was a ball of wool.", lexicon)
    assert ["big" in labels(f"In the wood lived a giant {what}.", lexicon) for what in ("toad", "panda")] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ('tag="nod" phrases="@negaton"', "did you mean 'negation'"),
        ('name="a" phrases="@a"', "defined by itself"),
        ('tag="nod" phrases="so @negation"', "can only stand alone"),
        ('tag="nod" unless="*a *b"', "before only one"),
        ('tag="nod" except="a ^ b"', "must come first"),
        ('tag="nod" phrases="well-known"', "neither one word nor one sign"),
        ('tag="nod" room="0.5"', "two times"),
        ('tag="nod" again="-1"', "cannot be negative"),
        ('aim="wave" words="a"', "unknown aim"),
        ('aim="look" tag="nod" words="a"', "not both"),
        ('idiom="true"', "needs words or phrases"),
        ('include="shipped" tag="nod"', "no other attribute"),
        ('words="a"', "needs the attribute 'tag'"),
    ],
)
def test_a_faulty_rule_is_refused_with_its_place(rule, cause):
    with pytest.raises(RealizerError, match=f"f0.xml:2: .*{cause}"):
        own(f"\n<Rule {rule}/>")


def test_check_knows_the_shipped_names_and_reports_a_faulty_phrase(tmp_path):
    path = tmp_path / "text.xml"
    for name, status in (("negation", 0), ("negaton", 1)):
        path.write_text(f'<textbinding><Rule tag="nod" words="ja" unless="@{name}"/>{INCLUDE}</textbinding>', "utf-8")
        assert (result := CliRunner().invoke(app, ["check", str(path)])).exit_code == status
    assert "did you mean 'negation'" in result.output


def test_the_schema_covers_rules_and_accents():
    schema = etree.XMLSchema(file=str(data_folder("bml_schemas") / "binding.xsd"))
    schema.assertValid(etree.parse(data_folder("bindings") / "rules.xml"))
    accent = '<Accent tags="beat" amount="0.5" strength="0.5" apart="1"/>'
    schema.assertValid(etree.fromstring(f"<textbinding>{INCLUDE}{accent}</textbinding>"))

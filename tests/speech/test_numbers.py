"""Numbers, signs, styled letters and kanji, judged by what the built-in voices pronounce."""

import sys

import numpy as np
import pytest
from say.test_reading import read as read_clauses
from sounds import Parrot, audio_file, recorded, spoken, word_times, words_of
from stage import Stage, block, ms, speech

from realizer.lexicon.lexicon import shipped_lexicon
from realizer.say.reader import Reader
from realizer.speech.assembly import assemble_speech
from realizer.speech.espeak import open_voice
from realizer.speech.ipa import letters
from realizer.speech.voice_input import VoiceInput

PRONOUNCED = [
    ("en-us", "We open at 8:00.", "We open at eight o'clock."),
    ("en-us", "It ships on 2025-03-14.", "It ships on March fourteenth twenty twenty five."),
    ("en-us", "She was born in 1984.", "She was born in nineteen eighty four."),
    ("en-us", "It takes 3-5 days.", "It takes three to five days."),
    ("en-us", "Call 415-555-0132.", "Call four one five, five five five, zero one three two."),
    ("en-us", "Take 200 mg a day.", "Take two hundred milligrams a day."),
    ("en-us", "Add 1/2 cup of rice.", "Add half a cup of rice."),
    ("en-us", "It costs ¥500.", "It costs five hundred yen."),
    ("en-us", "It costs $5/month.", "It costs five dollars per month."),
    ("en-us", "About 1 000 000 people came.", "About one million people came."),
    ("en-us", "Henry VIII had six wives.", "Henry the eighth had six wives."),
    ("de", "Wir kommen am 3. Mai.", "Wir kommen am dritten Mai."),
    ("en-us", "Stop if x < 5.", "Stop if x less than five."),
    ("en-us", "So 5 - 3 = 2.", "So five minus three equals two."),
    ("en-us", "Hello~ come in.", "Hello come in."),
    ("en-us", "This is 𝐛𝐨𝐥𝐝 and ｗｉｄｅ.", "This is bold and wide."),
    ("ja", "今日は天気がいいです。", "きょうわ てんきが いいです。"),
]
ALSO_PRONOUNCED = [
    ("en-us", "The shop is open 9am–5:30pm.", "The shop is open nine A-M to five thirty P-M."),
    ("en-us", "Your visit is on 12/25/2026.", "Your visit is on December twenty fifth twenty twenty six."),
    ("en-us", "Disco was big in the 1970s.", "Disco was big in the nineteen seventies."),
    ("en-us", "They raised $2.5M last spring.", "They raised two point five million dollars last spring."),
    ("en-us", "Tonight it drops to -4°C.", "Tonight it drops to minus four degrees Celsius."),
    ("en-us", "The limit here is 50 km/h.", "The limit here is fifty kilometers per hour."),
    ("en-us", "He is 6'2\" and very shy.", "He is six foot two and very shy."),
    ("en-us", "Our desk is staffed 24/7.", "Our desk is staffed twenty four seven."),
    ("en-us", "In an emergency, dial 911.", "In an emergency, dial nine one one."),
    ("en-us", "The flat has 85 m² of space.", "The flat has eighty five square meters of space."),
    ("en-us", "It ended after World War II.", "It ended after World War two."),
    ("fr", "Le train part à 14h30.", "Le train part à quatorze heures trente."),
    ("en-us", "The walk takes ~20 minutes.", "The walk takes about twenty minutes."),
    ("en-us", "Go to Settings > Privacy > Camera.", "Go to Settings, Privacy, Camera."),
    ("en-us", "Remember that 6 * 7 != 41.", "Remember that six times seven is not equal to forty one."),
    ("en-us", "Welcome to ᴛʜᴇ ɢʀᴀɴᴅ ⓗⓞⓣⓔⓛ.", "Welcome to the grand hotel."),
    ("ja", "東京駅で友達を待っています。", "とうきょう えきで ともだちを まって います。"),
]

READ = {
    "en-us": """
        from 9am-5pm | from 9 A-M to 5 P-M
        at 7:05 p.m. today | at 7 oh 5 P-M today
        a ratio of 16:9 | a ratio of 16 to 9
        it took 1:23:45 | it took 1 hour 23 minutes 45 seconds
        due 31/12/2025 | due December thirty first twenty twenty five
        due 03/04/2025 | due 3, 4, twenty twenty five
        Tue, 4 Mar | Tuesday, the fourth of March
        July 4, 1776 | July fourth, seventeen seventy six
        the 1990s, her 30s, wait 30s | the nineteen nineties, her thirties, wait 30 seconds
        1984 people came | 1,984 people came
        in 1500 words | in 1,500 words
        open 24/7 | open 24 7
        they won 3-2 | they won 3 to 2
        What is 12-5? | What is 12 minus 5?
        $10 - $3 = $7 | 10 dollars minus 3 dollars = 7 dollars
        +1 (415) 555-0132 | + 1, 4 1 5, 5 5 5, 0 1 3 2
        500-1000 words | 500 to 1,000 words
        your PIN is 1984 | your PIN is 1 9 8 4
        Python 3.11 | Python 3 point 11
        $50k-$70k/yr | 50 thousand to 70 thousand dollars per year
        a $5 bill, 20 CHF, ₹1,50,000 | a 5 dollar bill, 20 Swiss francs, 150,000 rupees
        1 kg at -5°C | 1 kilogram at minus 5 degrees Celsius
        10 mg/kg/day | 10 milligrams per kilogram per day
        6 ft 2 in tall | 6 feet 2 inches tall
        1½ tsp or 3/4 tsp | 1 and a half teaspoons or 3 quarters of a teaspoon
        rated 8/10, at 120/80 | rated 8 out of 10, at 120 over 80
        2 500 ml bottles | 2 500 milliliter bottles
        World War I, Chapter IV, an IV drip | World War 1, Chapter 4, an I-V drip
        x² >= 2^n | x squared greater than or equal to 2 to the power of n
        5 metres², radius², older² | 5 metres squared , radius squared , older
        3x4, 2x faster, >50% | 3 by 4, 2 times faster, more than 50%
        ʜᴇʟʟᴏ 🄷🄸 s̶o̶ 𝟏𝟗𝟖𝟒 | hello HI so nineteen eighty four
    """,
    "de": """
        am 14.03.1989 um 8:30 Uhr | am vierzehnten März neunzehnhundertneunundachtzig um 8 Uhr 30
        der 3. Mai, 1 h, 3,50 € | der dritte Mai, eine Stunde, 3 Euro 50
        Es sind 3. Dann 1500 Tage | Es sind 3. Dann 1500 Tage
    """,
    "fr": "le 2025-03-01 à 8h30, au 2e | le premier mars 2025 à 8 heures 30, au deuxième",
    "es": "3.º piso, 21 km, 2-3 días | tercer piso, veintiún kilómetros, 2 a 3 días",
    "nl": "de 2e keer € 3,50 | de tweede keer 3 euro 50",
    "it": "il 1° maggio, 1 kg | il primo maggio, un chilogrammo",
    "pt-br": "2 h, 14/03/2025 | duas horas, 14 de março de 2025",
    "ru": "5 мая 1945 года, 2 мин, $5 | пятого мая тысяча девятьсот сорок пятого года, две минуты, 5 долларов",
    "ja": "東京へ3本、4月1日 | トウキョウエ サンボン、 シガツ ツイタチ",
    "jbo": "$5 5 km | $5 5 km",
}

UNCHANGED = [
    "I mix a CD in DC, size XL",
    "I told Henry I was late for the part I like",
    "at 5 in the morning, 1 in 5 adults",
    "8 m people, 5 W Main St, seat 23F, a 4K TV on 5G",
    "COVID-19, a 5-year-old, an x-ray - and TCP/IP",
    'He said "take 5" and left',
    "Call 100 people about error 404",
    "Malcolm X and John V. Smith",
    "3.14, 21st and 50% of [0, 1]",
]


def sounds(speech):
    """Without the r that links two words, or the flap that a t becomes between them."""
    return letters("".join(phoneme.symbol for phoneme in speech.phonemes)).replace("ɹ", "").replace("ɾ", "t")


def read(text, language="en-us"):
    return VoiceInput(text, language=language, spell_out_signs=True).spoken


def said(text, voice):
    stage = Stage(fps=2)
    stage.add_character("default", voice=voice)
    stage.say(text, auto=False)
    return stage.play()


@pytest.mark.parametrize(("voice", "written", "words"), PRONOUNCED)
def test_it_is_pronounced_as_the_words_are_and_reported_as_written(voice, written, words):
    assert sounds(spoken(written, voice)) == sounds(spoken(words, voice))
    stage = said(written, voice)
    assert (np.trim_zeros(stage.audio).tobytes(), stage.warnings) == (
        np.trim_zeros(spoken(written, voice).samples).tobytes(),
        [],
    )
    assert words_of(stage) == written.replace(" - ", " ").split()
    assert all(np.diff(word_times(stage)) > 0.03)


@pytest.mark.parametrize(("voice", "written", "words"), ALSO_PRONOUNCED)
def test_what_say_hands_on_is_pronounced_as_the_words_are(voice, written, words):
    clauses = read_clauses(*written).clauses
    assert sounds(spoken(" ".join(clause.text for clause in clauses), voice)) == sounds(spoken(words, voice))


def test_piper_pronounces_them_too(piper):
    assert sounds(spoken("In 1984, 3-5 kg.", piper)) == sounds(
        spoken("In nineteen eighty four, 3 to 5 kilograms.", piper)
    )


@pytest.mark.parametrize(
    ("language", "written", "words"),
    [(language, *line.strip().split(" | ")) for language, lines in READ.items() for line in lines.strip().splitlines()],
)
def test_each_kind_is_written_out(language, written, words):
    assert read(written, language) == words


@pytest.mark.parametrize("text", UNCHANGED)
def test_what_only_looks_like_one_stays(text):
    assert read(text) == text


@pytest.mark.parametrize(
    ("written", "words"),
    [("Pay 5 € now", "Pay 5 euros now"), ("Pay € 5 now", "Pay 5 euros now")],
)
def test_a_sign_that_stands_apart_is_a_word_with_its_own_time(written, words):
    times = [[word.start for word in spoken(text, "en-us").words] for text in (written, words)]
    assert times[0] == pytest.approx(times[1], abs=0.001)


def test_a_reading_reaches_over_marks_and_styles():
    stage = Stage(fps=2).play(block(speech('Take <prosody volume="soft">200</prosody> <sync id="m"/>mg now')))
    plain = spoken("Take 200 milligrams now", "en-us")
    assert words_of(stage) == ["Take", "200", "mg", "now"]
    assert stage.at("bml1:s:m") - stage.at("bml1:s:start") == pytest.approx(plain.words[2].start, abs=0.02)


def test_a_recording_and_a_users_voice_are_expected_to_read_as_people_do():
    written, words = "Pay $5/month from 2025-03-14 on", "Pay 5 dollars per month from March 14th 20 25 on"
    take = spoken(words)
    starts = pytest.approx([take.words[index].start for index in (0, 1, 5, 6, 10)], abs=0.06)
    stage = Stage(fps=2)
    stage.add_asset("take.wav", audio_file(take.samples))
    times = word_times(stage.play(block(recorded(written))))
    assert list(times - times[0]) == starts
    stage, parrot = Stage(fps=2), Parrot()
    stage.add_voice("own", parrot)
    times = word_times(stage.play(block(speech(written, attributes='bmlt:voice="own"'))))
    assert (parrot.asked, list(times - times[0])) == ([written], starts)


@pytest.mark.parametrize(
    ("timed", "starts"),
    [
        ("Just 1 000 000 in 1984", [0, 1, 2, 3, 4, 5]),
        ("Just one million in nineteen eighty four", [0, 1, None, None, 3, 4]),
    ],
)
def test_timed_words_may_be_digits_or_words(timed, starts):
    stage = Stage(fps=2)
    stage.add_asset("take.wav", audio_file(spoken("Just one million in nineteen eighty four, I said").samples))
    words = [(word, index / 4, index / 4 + 0.25) for index, word in enumerate(timed.split())]
    times = word_times(stage.play(block(recorded("Just 1 000 000 in 1984", words))))
    known = [(time - times[0], start / 4) for time, start in zip(times, starts, strict=True) if start is not None]
    assert [time for time, _ in known] == ms([start for _, start in known])


@pytest.mark.parametrize(("text", "kana"), [("今日はいいです", "はいいです"), ("天気", ""), ("・んーー々", "ん")])
def test_without_the_extra_kanji_are_left_out_and_the_command_is_named(text, kana, monkeypatch):
    monkeypatch.setitem(sys.modules, "sudachipy", None)
    with open_voice("ja") as espeak:
        voice_input = VoiceInput(text, language="ja", spell_out_signs=True)
        made = assemble_speech(voice_input, espeak.speak(voice_input.passages), espeak)
        assert letters(espeak.pronounce(voice_input.spoken)) == letters(espeak.pronounce(kana))
    assert ["pip install 'bml-realizer[japanese]'" in note for note in made.clamped] == [True]


@pytest.mark.parametrize("language", ["en-us", "de", "ja"])
@pytest.mark.parametrize("part", ["9", "1,", "1.", "1-", "1 ", "$1", "1/", "1:", "I", "~", "²"])
def test_endless_digits_and_signs_are_no_error(language, part):
    assert isinstance(read(part * (5000 if part == "9" else 100), language), str)


@pytest.mark.parametrize(
    "text",
    ["Add 2 tbsp. of oil.", "It is 3 in. thick.", "On March 14, 1879 he came.", "Seit 1. Januar.", "８：３０に。"],
)
def test_say_ends_no_clause_inside_a_quantity(text):
    reader = Reader(shipped_lexicon())
    for character in text:
        reader.read(character, final=False)
    reader.read("", final=True)
    assert [clause.text for clause in reader.clauses] == [text]

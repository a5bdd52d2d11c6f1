"""From text to clauses, with no voice."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from realizer.lexicon.lexicon import shipped_lexicon
from realizer.say.reader import Reader


def read(*pieces, final=True):
    reader = Reader(shipped_lexicon())
    for piece in pieces:
        reader.read(piece, final=False)
    reader.read("", final=final)
    while reader.is_behind:
        reader.go_on()
    return reader


def shown(clause, marks=None):
    text = clause.text
    for mark in reversed(marks or clause.marks):
        text = f"{text[: mark.place]}<{mark.label}>{text[mark.place :]}"
    return text


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        ("Well, it is; or not. Is it?! Yes", "Well,|it is;|or not.|Is it?|Yes"),
        (
            "Ask Dr. Lee at 9 a.m. for 3.50 or 1,000 at 10:30. Go",
            "Ask Dr. Lee at 9 a.m. for 3.50 or 1,000 at 10:30.|Go",
        ),
        ("J. K. Rowling, e.g. in the U.S. and I. Then", "J. K. Rowling,|e.g. in the U.S. and I.|Then"),
        ("See example.com or http://a.org/b?c=d,e now", "See example.com or a.org now"),
        ("(<https://www.a.org/x_y_>), **http://b.nl/c**. httpx", "(a.org),|b.nl.|httpx"),
        ("See ![a cat](c.png) and [docs][1].\n\n[1]: http://a.org\nOk", "See a cat and docs.|Ok"),
        ("Use `a[0]` or ``🙂 `*b*` `` and ```c```", "Use a[0] or 🙂 `*b*` and c"),
        ("| A | B |\r\n|:--|--:|\r\n| Tea | $3.50 |\r\n\r\na | b", "A|B|Tea|$3.50|a | b"),
        ("Title\n=====\n* * *\n> - [x] done\n- [ ] *todo*\n- *pip*: it", "Title|done|todo|pip:|it"),
        (r"2**8, 2*(3+4), x*y, \*a\* \(b\) $$c$$", "2**8,|2*(3+4),|x*y,|*a* b c"),
        ("Well—File → Open ▶️ now™", "Well—|File|Open now"),
        ("It is No. 1. No. Am 3. Mai", "It is No. 1.|No.|Am 3. Mai"),
        ("「好。」*非常*好。*笑う* はい", "「好。|非常好。|はい"),
        ("It *always works* in *waves*. *pip* is *lots of* fun", "It always works in waves.|pip is lots of fun"),
        ("*Takes a breath* So. *She smiles.* Hi *pats my arm* you. *looks up* um", "So.|<smile>Hi you.|um"),
        ("[Smiles warmly] a [wave, nod] b *shrugs* c 👍🏿 d", "<smile>a <wave><nod>b <shrug>c <thumbs_up>d"),
        ('He said "stop, now." (Twice!) Wait... what', 'He said "stop,|now."|(Twice!)|Wait...|what'),
        ("你好，世界。再见", "你好，|世界。|再见"),
        ('a < b & "c" <sync id="x"/> 2 * 3 snake_case', 'a < b & "c" 2 * 3 snake_case'),
        ("# Plan\n\n- one\n* two\n1. three\n---\n> four", "Plan|one|two|1. three|four"),
        ("It is **very** _good_ and *so* `cheap`, ~~no~~", "It is very good and so cheap,|no"),
        ("**Note:** read [the guide](http://a.org/x_(y)). *Really* do", "Note:|read the guide.|Really do"),
        ("I *love* it and she *loves* it. *Always check* it", "I love it and she loves it.|Always check it"),
        ("*adjusts glasses* So *clears throat* yes. *pause* No", "So yes.|No"),
        ("*smiles warmly* Hi, *nods* you *tilts head* do", "<smile>Hi,|<nod>you <tilt>do"),
        ("[wave] Hi [NOD]there[smile]you", "<wave>Hi <nod>there<smile> you"),
        ("Right [nod]. So [point at the bluebox] this [look camera]", "Right.|<nod>So <pointing>this|<gaze>"),
        ("[raise-brows] [wave left] [sitting] [au 12] x", "<raise_brows><wave><sitting><facefacs>x"),
        (
            "Hi :) and ;-) then:( so 🙂 and ☺️ 👋🏽 but 👨‍👩‍👧 no",
            "Hi <smile>and <wink>then<sad> so <smile>and <smile><wave>but no",
        ),
        ("Note:Do (see 8) f(x) at 3:0", "Note:Do (see 8) f(x) at 3:0"),
        ("a [b and\x00c\ud800 *d", "a [b and c d"),
        ("\x1b[?25l\x1b[1;32mHi [nod] y\x1b[Kou.\x1b[0m So\x1b[", "Hi <nod>you.|So"),
        (" ... \n", ""),
        ("<think>\nThey greet. [wave] So, greet.\n</think>\n\nHi<!-- a, b -->there", "Hi there"),
        (
            '<p>It is <B>so</B><br/>See <a href="http://a.b/c">this</a></p><ul><li>one<li>two',
            "It is so|See this|one|two",
        ),
        ('Wait<break time="1s"/>now</think>', "Wait|now"),
        ("If a<b and c>d in List<int> or `<b>`, Q&A; &nothing;", "If a<b and c>d in List<int> or <b>,|Q&A;|&nothing;"),
        ("From $5 to $10, $5-$9 or 5$, 6$ in $HOME and $PATH", "From $5 to $10,|$5-$9 or 5$,|6$ in $HOME and $PATH"),
    ],
)
def test_what_is_read_and_where_it_breaks(text, clauses):
    reader = read(text)
    assert "|".join(map(shown, reader.clauses)) == clauses
    assert reader.warnings == []
    for clause in reader.clauses:
        assert all(text[offset] == c for c, offset in zip(clause.text, clause.offsets, strict=False) if c != " ")


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        (r"Take $\frac{\pi}{2} \times r_1^{2}$ now", "Take π ÷ 2 × r 1² now"),
        (r"So $5 \cdot x-1 \leq 90^\circ$!", "So 5 × x − 1 ≤ 90°!"),
        (
            "\\[\n\\begin{aligned} y &= \\sin\\left(a\\right) \\text{ half-way}\\end{aligned}\n\\]",
            "y = sin (a ) half-way",
        ),
        (r"\(\sqrt{\Omega}\) is 50\) or $$ less", "√ ω is 50 or less"),
        ("Tom&nbsp;&amp; Zo&#235;&#1;", "Tom & Zoë&#1;"),
    ],
)
def test_formulas_and_entities_are_read_as_the_signs_that_they_stand_for(text, spoken):
    (clause,) = read(text).clauses
    assert clause.text == spoken
    assert clause.offsets == sorted(clause.offsets)


def test_thoughts_that_never_end_are_left_out_with_a_warning():
    reader = read("Well. <think>Let me see")
    assert [clause.text for clause in reader.clauses] == ["Well."]
    assert reader.warnings == ["</think> is missing, so the rest is not read aloud"]


@pytest.mark.parametrize(
    ("text", "complete"),
    [
        *[("Hello,", 1), ("Hello!", 1), ("Hello. ", 1), ("Hello.", 0), ("Hello", 0), ("It is 3,", 0), ("Ask Dr. ", 0)],
        *[("It is $3.50, ", 1), ("It is $3 a day,", 1), ("If a < b or a<c,", 1), ("<think>Well, ", 0)],
    ],
)
def test_a_clause_is_complete_as_soon_as_that_is_sure(text, complete):
    assert len(read(text, final=False).clauses) == complete


@pytest.mark.parametrize("text", ["word " * 200, "x" * 1000, "[" * 1000 + "a", "*a " * 400])
def test_text_with_no_punctuation_is_not_kept_back_for_ever(text):
    clauses = read(text).clauses
    assert 0 < max(len(clause.text) for clause in clauses) <= 300


@pytest.mark.parametrize(("ending", "after"), [("\n  ```\nDone", ["Done"]), ("", [])])
def test_a_block_of_code_is_left_out_with_a_warning(ending, after):
    reader = read(f"Try:\n  ```python\n  x = [i for i in y]  # :){ending}")
    assert [shown(clause) for clause in reader.clauses] == ["Try:", *after]
    assert reader.warnings == ["a block of code is not read aloud"]


def test_an_unknown_tag_is_named_with_the_nearest():
    reader = read("So [wvae] long")
    assert [clause.text for clause in reader.clauses] == ["So long"]
    assert ["did you mean 'wave'" in warning for warning in reader.warnings] == [True]


FRAGMENTS = [
    *("Hello", "Dr", "a.m", "3", "50", "smiles", "nod", "http://a.b", "你好", " ", " ", " ", "\n", "- ", "# "),
    *'.,!?;:*_`[]()"<&。-D/|\\$~—→',
    *("```", "\n```\n", "|--|", "[1]", ": http", "No. ", "- [x] ", "the ", "He walks", "x"),
    *("<think>", "</think>", "<b>", "<br", ">", "<!--", "-->", "&amp", "$$", "\\(", "\\)", "\\frac{", "}{", "}"),
    *("[nod]", "[point bluebox]", "[what]", "[a](b)", "**", "*nods*", ":)", ">:(", "🙂", "👍🏽", "😮‍💨", "👨‍👩‍👧", "☺️"),
]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join), st.lists(st.integers(0, 100)))
def test_where_the_text_is_cut_makes_no_difference(text, cuts):
    whole = Reader(shipped_lexicon())
    whole.read(text, final=True)
    cuts = sorted(cuts)
    for reader in (read(*text), read(*(text[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)))):
        assert (reader.clauses, reader.warnings) == (whole.clauses, whole.warnings)

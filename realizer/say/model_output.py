"""What a language model writes beside its answer: its reasoning, its special tokens, and the turns of others."""

import regex

from realizer.say.clause import SENTENCE
from realizer.say.markup import Markup, unspoken
from realizer.say.mentions import NOT_NAMED
from realizer.say.source import Source

_THINK = r"think|thinking|thoughts?|reasoning"
_ASIDE = (
    r"reflect(?:ions?)?|self[_-]\w+|analysis|scratch[_-]?pad|plan(?:ning)?|reason|rationale|deliberation|cot"
    r"|chain[_-]of[_-]thought|(?:inner|internal|hidden|private)(?:[_-]?(?:monologue|voice|dialogue|notes?))?"
    r"|critique|monologue|observation|system[_-]\w+|\w*(?:thinking|thought|reasoning|analysis)\w*|\w+_think"
)
"""In a sentence these may be placeholders, as in "because of <reason>"."""
_PREFIX = r"(?:[a-z]+:)?"
_ATTRIBUTES = r"(?:\s+[\w-]+=[^<>]*)?"
_THINK_END = rf"(?i:[<◁]\s?/\s?{_PREFIX}(?:{_THINK})\s?[>▷]|\[/(?:{_THINK})\])"
_LONGEST_ASIDE = 2000

_TOKEN = r"</?[|｜](?P<name>[^\s<>]{1,50}?)[|｜]?>|<(?P<name>\w{1,40})\|>"
_SPANS = r"turn|think|thought|reason|working|tool|function|action|response|answer|solution|header|text|message|image"
"""Other names, as in `<start_date>`, are placeholders."""
_BARE_TOKEN = (
    rf"<(?P<name>(?:start|end|begin)_(?:of_\w+|\w*(?:{_SPANS})\w*)|eos|bos|eot|eom|pad|unk|sep|unused\d+|extra_id_\d+"
    r"|SPECIAL_\d+|[A-Z_]+_TOKEN|EOS|BOS|PAD|END|EOT)>"
)
_BRACKETED_TOKEN = r"\[/?(?:INST|SYS|EOS|BOS|PAD|UNK|SEP|CLS|e~\[|gMASK)\]|<</?SYS>>|\[end of text\]|\[\|\w+\|\]"
_CUT_TOKEN = r"<[|｜][\w▁]+[|｜]?\Z"
_OPENING = regex.compile(r"(?i)start|begin")
_UNSPOKEN_SPAN = regex.compile(
    r"(?i)think|thought|reason|reflect|analysis|monologue|tool|action|function|python|plan|header|role"
)
END_OF_TURN = (
    r"(?i:<[|｜](?:im_end|eo[mt](?:_id)?|end|call|return|endoftext|end[_▁]of[_▁]\w{1,20})[|｜]>|<end_of_turn>|<turn\|>"
    r"|</s>|(?=<[|｜](?:assistant|im_start|start|final)[|｜]>))"
)
_TURN = r"<\|(?:im_start\||turn|start_header_id\||header_start\||start_of_role\||BEGIN_OF_TURN\|)>|<start_of_turn>"
_OTHERS = r"(?i:user|system|developer|tool|ipython|observation)"

_ANSWER = r"(?:Final (?:Answer|answer|Response)|FINAL ANSWER)"
_STEP = r"(?:Thought|THOUGHT|Reasoning|Thinking|Action Input|Action|ACTION|Observation|OBSERVATION)(?: \d+)?"
_LABEL_END = r"\**:\**"

_CLOSER_ALONE = regex.compile(
    rf"(?P<opener>(?i:(?!^\[thinking)[<\[◁]{_PREFIX}(?:{_THINK})\b))"
    rf"|(?:(?<![\w,] |[\"'])|(?=\S{{1,20}}\n))(?:{_THINK_END}|\.\.\.done thinking\.)(?=\s{{0,20}}[\S\n])"
)
_LONGEST_CLOSER = 60


def find_model_output(source: Source, at: int) -> Markup | None:
    """What begins at the offset `at`, if that is not meant for the listener."""
    if source[at] in "[(" and source.match(rf"(?i:.(?:internal |inner )?(?:{_THINK}):)", at):
        return Markup(source.past_brackets(at), ())
    if source[at] in "<[◁":
        return _thought(source, at) or _channel(source, at) or _turn(source, at) or _token(source, at)
    if at == 0 and source.match(r"analysis(?=\p{Lu}\p{Ll}|I )", at):  # gpt-oss, whose tokens a server has removed.
        return unspoken(source, at, "assistantfinal", "the final channel")
    if at == 0 and (role := source.match(r"(?:[Aa]ssistant|ASSISTANT)(?::|\n\n)", at)):
        return Markup(role.end(), ())
    return _react(source, at) if source[at] in "TAOFR*" and source.follows(r"^ *|[.!?] ", at) else None


class UnopenedThought:
    """Looks for a `</think>` that nothing has opened: some models get their `<think>` as the end of the prompt."""

    def __init__(self) -> None:
        self._searched: int | None = 0

    def end(self, text: str) -> int | None:
        """The offset after it, once. `text` is all that has come."""
        if self._searched is None:
            return None
        for found in _CLOSER_ALONE.finditer(text, max(self._searched - _LONGEST_CLOSER, 0)):
            if not text.endswith("`", 0, found.start()):
                if found["opener"] and found.end() == len(text):
                    break
                self._searched = None
                return None if found["opener"] else found.end()
        self._searched = len(text)
        return None


def _thought(source: Source, at: int) -> Markup | None:
    if opener := source.match(rf"(?i:[<◁] ?({_PREFIX}(?:{_THINK})){_ATTRIBUTES} ?[>▷])", at):
        # One that follows at once is the model's own, after the one that a program sent for it.
        nested = rf"(?<![`\"']|(?i:<{opener[1]}>)\s{{0,9}})(?i:<{_PREFIX}(?:{_THINK})>){NOT_NAMED}"
        return unspoken(source, opener.end(), _THINK_END, f"</{opener[1]}>", opener=nested)
    if opener := source.match(r"\[(THINK|THOUGHTS?|REASONING|REFLECTION|ANALYSIS|SCRATCHPAD)\]", at):
        return unspoken(source, opener.end(), rf"(?i:\[/{opener[1]}\])|{_THINK_END}", f"[/{opener[1]}]")
    if opener := source.match(rf"(?i:<({_PREFIX}(?:{_ASIDE})){_ATTRIBUTES}>)", at):
        closer = rf"(?i:</{opener[1]}\s?>)"
        if not source.follows(r"[\w,:] ?", at):
            return unspoken(source, opener.end(), closer, f"</{opener[1]}>", opener=f"<{opener[1]}>{NOT_NAMED}")
        closed = source.match(rf"(?s:.*?){closer}", opener.end(), _LONGEST_ASIDE)
        return Markup(closed.end(), ()) if closed else None
    folded = r"""(?i:<details(?: type="(?:reasoning|tool_calls)"|[^<>]*>\s*<summary>\W*(?:think|thought|reasoning)))"""
    if source.match(folded, at):
        return unspoken(source, at, "(?i:</details>)", "</details>")
    # `[thinking] Well` has a tag, and must not wait for a closer.
    closed = source.match(rf"(?is:\[(?!(?-i:[Tt]hinking)\] )({_THINK}|{_ASIDE})\].*?\[/\1\])", at, _LONGEST_ASIDE)
    return Markup(closed.end(), ()) if closed else None


def _channel(source: Source, at: int) -> Markup | None:
    """A message in gpt-oss's harmony format is spoken if it is the assistant's, to nobody else, and no analysis."""
    if source.match(r"<\|channel>(?:thought|analysis)", at):
        return unspoken(source, at, r"<channel\|>", "<channel|>")
    header = source.match(r"<\|(?:start|channel)\|>(?:[^<\n]|<\|(?:channel|constrain)\|>)*<\|message\|>", at)
    if not header:
        return None
    if regex.search(r"analysis|to=|<\|start\|>(?!assistant)", header[0]):
        return unspoken(source, header.end(), rf"{END_OF_TURN}|(?=<\|channel\|>)")
    return Markup(header.end(), ())


def _turn(source: Source, at: int) -> Markup | None:
    if other := source.match(rf"(?:{_TURN})\s?{_OTHERS}\b|<[|｜]{_OTHERS}[|｜]>", at):
        return unspoken(source, other.end(), rf"(?!<\|end_of_role){END_OF_TURN}", "the end of another's turn")
    if prompt := source.match(r"(?s:\[(INST|SYSTEM_PROMPT)\].*?\[/\1\]|<<SYS>>.*?<</SYS>>)", at, _LONGEST_ASIDE):
        return Markup(prompt.end(), ())
    own = source.match(rf"(?:{_TURN}|<\|start\|>)\s?(?:assistant|model)\b", at)
    return Markup(own.end(), (), pause=SENTENCE) if own else None


def _token(source: Source, at: int) -> Markup | None:
    """One that begins a thought or a call is passed over with all up to its fellow, which has "end" in its name."""
    if not (token := source.match(f"{_TOKEN}|{_BARE_TOKEN}|{_BRACKETED_TOKEN}|{_CUT_TOKEN}", at)):
        return None
    written, name = token[0], token["name"] or ""
    if not _UNSPOKEN_SPAN.search(name) or "/" in written or regex.search(r"(?i)(?<![a-z])end|sep$|^<\w+\|", written):
        return Markup(token.end(), (), pause=SENTENCE if regex.match(END_OF_TURN, written) else None)
    if _OPENING.search(name):
        closer = _OPENING.sub("END" if name.isupper() else "end", written, 1)
        return unspoken(source, token.end(), f"{regex.escape(closer)}|{END_OF_TURN}", closer)
    if data := source.match(r"\s*(?=[{\[])|[\w.]+\.call(?=\()", token.end()):
        return Markup(source.past_brackets(data.end()), ())
    name = regex.escape(name)
    return unspoken(source, token.end(), rf"<(?:/[|｜]|[|｜]/|[|｜]end_?)?{name}[|｜]?>|{END_OF_TURN}")


def _react(source: Source, at: int) -> Markup | None:
    """A step of ReAct lasts until the next label; with none in its paragraph, for its line."""
    if not (label := source.match(rf"\**({_STEP}|{_ANSWER}|Answer|AI){_LABEL_END}", at)):
        return None
    in_a_trace = source.follows(rf"^\**(?i:Thought|Action Input)(?: \d+)?{_LABEL_END}(?s:.*)", at, _LONGEST_ASIDE)
    if not regex.fullmatch(_STEP, label[1]):
        return Markup(label.end(), ()) if in_a_trace or regex.fullmatch(_ANSWER, label[1]) else None
    names_a_tool = r" *(?:[\w.-]+(?:\[|\(|\s*\n\W*Action Input)|[a-z]+_\w+ *(?:\n|\Z))"
    opens_line = source.follows(r"^ *", at)
    is_heading = label[1] in ("Reasoning", "Thinking")  # Answers have these too.
    if is_heading and not (in_a_trace or source.follows(r"\A\s*|>\s*", at)):
        return None
    is_step = in_a_trace or (opens_line and label[1].lower().startswith(("th", "reasoning", "action input")))
    if not (is_step or (label[1].lower().startswith("action") and source.match(names_a_tool, label.end()))):
        return None
    following = rf"(?:(?<=\n) {{0,40}}\**(?:{_STEP}|Answer|AI)|\**{_ANSWER}|(?<=[.!?] )\**{_STEP}){_LABEL_END}"
    found = source.search(rf"(?P<label>{following})|\n\n(?!\s{{0,9}}(?:{following}|[`{{]))", label.end())
    if found and found["label"]:
        if regex.search("(?i)answer|response|^ *AI", found[0]):
            return Markup(found.end(), ())
        if in_a_trace or not is_heading or source.match(names_a_tool, found.end()):
            return Markup(found.start(), ())
    if is_heading:  # With no answer or call after it, this is a part of an answer.
        return None
    data = source.match(r"\s*(?=[{\[])", label.end())
    end = source.past_brackets(data.end()) if data else source.after("\n", label.end())
    is_all = at == 0 and not source.match(r"\s*\S", end)
    return None if is_all and label[1] == "Thought" else Markup(end, ())

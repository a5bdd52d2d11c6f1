"""Text as language models write it. Each case has what is read: `|` parts clauses, and `<nod>` is a behavior."""

REASONING = [
    ("<thinking>\nThey ask, so [wave].\n</thinking>\n<answer>\nIt is noon.\n</answer>", "It is noon."),
    ("<Think >a</ THINKING>Yes.", "Yes."),
    ("<scratchpad>Add 2, then 3.</scratchpad> Five.", "Five."),
    ("Sure. <inner_monologue>Be kind.</inner_monologue> Sit down.", "Sure.|Sit down."),
    ("It is <reflection>is it?</reflection> red.", "It is red."),
    ('<seed:think budget="5">hm</seed:think>Fine.', "Fine."),
    ("◁think▷They greet.◁/think▷Hello.", "Hello."),
    ("[think]Be brief.[/think]Yes. [thinking] Well, no.", "Yes.|<thinking><thinking>Well,|no."),
    ("[REASONING] a, b. [/REASONING] Left.", "Left."),
    ("<|START_THINKING|>I plan.<|END_THINKING|><|START_RESPONSE|>Go on.<|END_RESPONSE|>", "Go on."),
    ("<|begin_of_thought|>a. b.<|end_of_thought|><|begin_of_solution|>Six.<|end_of_solution|>", "Six."),
    ("<|channel>thought\nHm.<channel|>Yes.<turn|>", "Yes."),
    ("analysisThe user greets.assistantfinalHello.", "Hello."),
    ("Okay, they greet. [wobble] So I greet.\n</think>\n\nHello there.", "Hello there."),
    ("Thinking...\nThey greet.\n...done thinking.\n\nHello.", "Hello."),
    ('<details type="reasoning" done="true">\n<summary>Thought for 2 s</summary>\n> hm\n</details>\nYes.', "Yes."),
    ("Thought: I need the time.\nAction: get_time\nAction Input: {}\nObservation: 12\nFinal Answer: Noon.", "Noon."),
    ("Thought: a.\nStill a.\nAction: Search[Leeds]\nObservation: b\nc\nThought: d\nAnswer: In England.", "In England."),
    ("**Thought:** They are lost.\nThe lift is here.", "The lift is here."),
    ("[THINKING] They want tea. [/THINKING] Here. [Thought: be quick] Enjoy.", "Here.|Enjoy."),
    ("Reasoning: they are lost.\nAnswer: Turn left.", "Turn left."),
    ("Let me see.\nAction: search\nAction Input: trains", "Let me see."),
    ("<think>a <think>b</think> c</think>Yes.", "Yes."),
    ("<plan>a<plan>b</plan><plan>c</plan>d</plan>Yes.", "Yes."),
    ("<think>a <think>b</think>Yes. <think>c</think>No.", "Yes.|No."),
    ("<think>Use <think> tags, or `<think>`.</think>Yes.", "Yes."),
    ("Reasoning: I need it.\nAction: get_time\nAction Input: {}", ""),
    ("Problem: slow.\nReasoning: it is full.\nAnswer: tidy.", "Problem:|slow.|Reasoning:|it is full.|Answer:|tidy."),
    ("Reasoning: it is faster.\nAction: book one.", "Reasoning:|it is faster.|Action:|book one."),
]
CALLS = [
    (
        'One moment.<tool_call>\n{"name": "a", "arguments": {"q": "x } \\" </b>. y"}}\n</tool_call>Done.',
        "One moment.|Done.",
    ),
    ("<tool_call>\n<function=f>\n<parameter=city>\nLeeds\n</parameter>\n</function>\n</tool_call>Wait.", "Wait."),
    ('Wait. <function=get_time>{"city": "Leeds"}</function>', "Wait."),
    (
        'Wait. <function_calls>\n<invoke name="f">\n<parameter name="a">b</parameter>\n</invoke>\n</function_calls>',
        "Wait.",
    ),
    ('<functioncall> {"name": "f", "arguments": \'{"a": 1}\'} It is sunny.', "It is sunny."),
    ("<tool_response>Sunny, 20 degrees.</tool_response>It is warm.", "It is warm."),
    ('Wait.[TOOL_CALLS] [{"name": "f", "arguments": {"a": [1, 2]}}]</s>', "Wait."),
    ('[TOOL_CALLS]f[CALL_ID]a1[ARGS]{"a": 1}[TOOL_CALLS]g{"b": 2}[TOOL_RESULTS]7[/TOOL_RESULTS]Seven.', "Seven."),
    ('Wait.<|python_tag|>brave_search.call(query="a (b")<|eom_id|>', "Wait."),
    ("Wait.<|python_tag|>import math\nprint(1)<|eom_id|>One.", "Wait.|One."),
    ('Wait. [get_weather(city="Leeds", days=2), f(a=1)]', "Wait."),
    ('Wait.\nget_weather({"city": "Leeds"})\nIt rains.', "Wait.|It rains."),
    (
        "Wait.<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>f\n```json\n{}\n```<｜tool▁call▁end｜>"
        "<｜tool▁calls▁end｜><｜end▁of▁sentence｜>",
        "Wait.",
    ),
    (
        "<|tool_calls_section_begin|><|tool_call_begin|>functions.f:0<|tool_call_end|><|tool_calls_section_end|>Hm.",
        "Hm.",
    ),
    ('<|START_ACTION|>[{"tool_name": "f"}]<|END_ACTION|>Done.', "Done."),
    ("<start_function_call>call:f{a:<escape>b<escape>}<end_function_call>Done.", "Done."),
    ('<|tool_call>call:f{a:<|"|>b<|"|>}<tool_call|>Done.', "Done."),
    (
        "<|channel|>commentary<|message|>I will look.<|end|><|start|>assistant<|channel|>commentary to=functions.f "
        '<|constrain|>json<|message|>{"a": 1}<|call|><|start|>functions.f to=assistant<|channel|>commentary<|message|>'
        "rain<|end|><|start|>assistant<|channel|>final<|message|>It rains.<|return|>",
        "I will look.|It rains.",
    ),
    ("Asking. {'name': 'f', 'arguments': {'a': 'it}'}} Done.", "Asking.|Done."),
    ('Asking.\n{\n  "tool": "f",\n  "input": {\n    "a": 1\n  }\n}\nDone.', "Asking.|Done."),
    ('Asking. functions.f({"a": 1})\n[tool_call: g(a=1)]\nTool call: h({"a": 1})', "Asking."),
    ("Asking. {“name”: “f”} <function>get_time</function> Done.", "Asking.|Done."),
    ('Asking. {name: "f", arguments: {a: 1}\n\nDone.', "Asking.|Done."),
]
TOKENS = [
    ("<|im_start|>assistant\nHello.<|im_end|>\n<|im_start|>user\nHi!<|im_end|><|endoftext|>", "Hello."),
    ("<|begin_of_text|><|start_header_id|>assistant<|end_header_id|>\n\nHello<|eot_id|>", "Hello"),
    ("<|start_header_id|>user<|end_header_id|>Hi<|eot_id|><|start_of_role|>assistant<|end_of_role|>Yes", "Yes"),
    ("<bos><start_of_turn>model\nHello.<end_of_turn><eos><pad>", "Hello."),
    ("<s>[INST] Greet me. [/INST] Hello.</s>", "Hello."),
    ("<｜Assistant｜>你好。<｜end▁of▁sentence｜>", "你好。"),
    ("Bye.[|endofturn|] <END> <|im_end|", "Bye."),
    ("<|assistant|>Hello.<|end|><|END_OF_TURN_TOKEN|>", "Hello."),
]
MARKUP = [
    ("Try ```\nls -l\n``` now.", "Try now."),
    ("Try:```js\nlet a\n```Then rest.", "Try:|Then rest."),
    ("Try ```bash ls -l``` now.", "Try now."),
    ("A|B\n:-|-:\nTea|2\n\nOr a | b.", "A|B|Tea|2|Or a | b."),
    ("See WWW.a.org/b, or a.com/x?y=1&z=2. Or ftp://b.net/c", "See a.org,|or a.com.|Or b.net"),
    ("<!DOCTYPE html><html><head><title>T</title></head><body><h1>Hi</h1>there</body></html>", "Hi|there"),
    ("<a href='x?a>b' target=_blank>Here</a> <input type=\"text\" disabled> <time>noon</time>", "Here noon"),
    ('<amazon:effect name="whispered">Hush</amazon:effect> <mark name="a"/><lang xml:lang="fr">oui</lang>', "Hush oui"),
    ('<?xml version="1.0"?><speak><s>One</s><s>Two</s><audio src="a.mp3"/></speak>', "One|Two"),
    ("<greeting>Hello, you.</greeting> H<sub>2</sub>O <my-tag>too</my-tag>", "Hello,|you.|H2O too"),
    ('<sub alias="A &amp; B. C">AB</sub>, <phoneme ph="kiː">qu, ay</phoneme>.', "A & B. C,|qu, ay."),
    ("See [it](a_(b)_c 'T (1)') or [this](<my file.md>).", "See it or this."),
    (r"So $10^{-3}$ or $x^2$ or $\text{mass}^2$ or $2^n$", "So 10⁻³ or x² or mass^2 or 2^n"),
    ("5 + 3\n= 8", "5 + 3|= 8"),
    ("Make it a <b> big</b> one and <br> go", "Make it a big one and|go"),
    ("**Smile** for it. They *laugh* a lot. *please come early*", "Smile for it.|They laugh a lot.|please come early"),
    ("*always wear a helmet* here", "always wear a helmet here"),
]
CITATIONS = [
    ("It is old[1][2]. It is tall [3], and thin.[4, 5] Yes [6-8].", "It is old.|It is tall,|and thin.|Yes."),
    ("It is old[^1] 【2】 [doc3] [Source: a.pdf] [cite: 1, 2].\n[^1]: A book.\nYes.", "It is old.|Yes."),
    ("It is old [1](http://a.b) [[2]](http://c.d) ([a.org](https://a.org/x)).", "It is old."),
    ("It is old. :contentReference[oaicite:0]{index=0} Yes. \ue200cite\ue202turn0search1\ue201", "It is old.|Yes."),
    ("It is older<sup>1</sup> and tall.² It is <co: 0>thin</co: 0> (Source: a).", "It is older and tall.|It is thin."),
    ('It is <cite index="1-2">old</cite>. citeturn0search3', "It is old."),
    ("It is large[1] and old [ref: 2] (ref 3) [file: a.pdf].", "It is large and old."),
]
EMOTICONS = [
    ("Good :thumbsup: a :+1: b :party_parrot: c:wave: d <:hi:123>", "Good <thumbs_up>a <thumbs_up>b c<wave> d"),
    (r"Well ¯\_(ツ)_/¯ so (^_^) and (╯°□°）╯︵ ┻━┻ yes", "Well <shrug>so <smile>and yes"),
    ("Nice :wink::wave: ヽ(°〇°)ﾉ yes", "Nice <wink><wave>yes"),
    ("Ha xD so T_T and thanks <3", "Ha <laughing>so <crying>and thanks|<tender>"),
    ("🅷🅸. ⓗⓞⓣⓔⓛ. Type 🅰️ here", "HI.|hotel.|Type A here"),
]
SPELLINGS = [
    *(
        (f"{tag} Yes.", "<nod>Yes.")
        for tag in ("(nods)", "(Nodding)", "（nod）", "(nods slowly)", "(*nods*)", "**nods**")
    ),
    *(
        (f"So {tag} yes.", "So <nod>yes.")
        for tag in ("{nod}", "{{nod}}", "[[nod]]", "<nod/>", "<NOD>", ":nod:", "[ nod ]")
    ),
    *((f"{tag} Hi.", "<wave>Hi.") for tag in ("[Gesture: Wave]", "[action=waves]", "(gesture: wave)", r"\[wave\]")),
    *((f"{tag} Hi.", "<wave>Hi.") for tag in ('<gesture name="wave"/>', "<action>waves</action>", "[wave:left]")),
    *((f"{tag} Ok.", "<thumbs_up>Ok.") for tag in ("[thumbsUp]", "[Thumbs-Up]", "(thumbs up)", "<thumbs_up>")),
    ("[big smile] Hi [takes a deep breath] there", "<smile>Hi there"),
    ("[emotion:happy] Hi <smile>there</smile> (smiles and waves)", "<happy>Hi <smile>there|<smile><wave>"),
    (
        "(happy) Hi [clears throat] there (points at bluebox) now [shakes his head]",
        "<happy>Hi there <pointing>now|<shake>",
    ),
]
STOPS = [
    ("ሰላም ነው። እንዴት ነህ፧ ደህና", "ሰላም ነው።|እንዴት ነህ፧|ደህና"),
    ("Τι κάνεις; Καλά. 네. 좋아요！？ ３．１４です．はい", "Τι κάνεις;|Καλά.|네.|좋아요！|３．１４です．|はい"),
    ("สวัสดีครับ ยินดีต้อนรับ", "สวัสดีครับ|ยินดีต้อนรับ"),
    ("It is 3.5. Then Ph.D. Lee came.", "It is 3.5.|Then Ph.D. Lee came."),
]
READ = [*REASONING, *CALLS, *TOKENS, *MARKUP, *CITATIONS, *EMOTICONS, *SPELLINGS, *STOPS]

PROSE = [
    "If x < 5 and y > 3 or a<b and c>d.",
    "A List<int> or Map<String, List<Item>> or Box<B> or vector<time>.",
    "Type <name> and <your email> or <address> because of <reason> here.",
    "Use the <div> element or a <think> tag.",
    "The set {a, b} or {1, 2} or {x: x > 0} or {name} or {}.",
    "Press [Enter] or click [OK] or the [Stop] button, then [Ctrl+C] or [y/n] or [a].",
    "It lies in [0, 1] and the list is [1, 2, 3] or [3, 1].",
    "Add a[i] to arr[1] and m[1][2] and nums[low] and prices[key].",
    "He said [the president] had left [see above] with [Your Name].",
    "It is so (see above) with wrinkles (smile lines) in a size (small) for friend(s).",
    "Tides (waves of the sea) are high (look it up) at 20 (°C) or (x^2) or (a_i).",
    "At 10:30:45 use a:b:c or std::map::find in Adobe XD if x <3 or for ages <3 years.",
    "Observation: the sky is blue.",
    "Action: call the doctor.",
    "Thought: what if we left?",
    "Use Node.js/React and/or P(A | B) on 5 m² of x².",
    "Reasoning: it is cheaper. (Thanks) Bye. (Smiles matter.) [Point taken] [look it up] [Cheers to you]",
    "It returned [1]. Choose [1] Yes [2] No if a<b>c.",
    "my_function(x=1) returns two.",
    "Read data[2] and result[1], as prices[3] is wrong in print(cost[2]).",
    "Quote it (Ref: XK42P) or (ref 48213) or [Reference: AB123] or [Ref 48213] or [Post: Manager].",
    "Have [1] tea, [2] coffee, or dial [3]. Multiply [1, 2] by [3, 4].",
    "Use <b> for bold and <script> for code. Wrap it in <pre> to keep it. A <style> block is first.",
    "Models think in <think> and call with <tool_call>, so your <code> is ready from <start_date> to <end_date>.",
    "It is easy. useState()",
    "Play B♭ or C♯ on 5 metres², and press ❶ for T.T. Lee.",
]
"""These are read as they stand."""

"""Where each block stands: under which headings and labels, and after what prose."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from domain.importing.captions import parse_caption
from importers.blocks.outline import Outline, Span, has_cells, is_command
from importers.blocks.splitting import without_markup

PLAIN = "plain"
CAPTION = "caption"
SWITCH = "switch"
_MOST_PLAIN_LABELS = 3
_LONGEST_LABEL = 80

_MARKS = re.compile(r"[-=*#/~_■□●○◆◇▼▽▶★☆◎【\[]+|h[1-6]\.(?= )")
# The "2.1" or the like that opens a title. A bare number is part of the title.
_NUMBERING = re.compile(
    r"(?!\d+ )(?:(\d{1,2}(?:[.-]\d{1,2})*)[.)]?|[IVX]{1,4}\.|\(\d{1,2}\)|第\d+[章節]) +(?=\d{0,4} ?[^\W\d])"
)
_TABLE_CAPTION = re.compile(r"(?:table|表|표) ?\d", re.IGNORECASE)
_NO_LABEL = re.compile(
    r"[-*+・>] |[{}<\"]|\[(?!.*\]:?$)|(?:fig(?:ure|\.)|chart|graph|図|グラフ|그림) ?\d|.*(?:\d\d:\d\d|[{};,]$)|sep=",
    re.IGNORECASE,
)
_SETTING = re.compile(
    r"(?!units?|単位|단위|scenario|case|test|mode|テスト|シナリオ)[^:：]{1,30}[:：] ?\S", re.IGNORECASE
)
# Between two outputs, these change what is measured.
_SWITCH = re.compile(
    r"(?:setenforce|auditctl -[eDR]|(?:systemctl|sc|net) (?:start|stop)|service \S+ (?:start|stop)|Set-MpPreference"
    r"|(?:Start|Stop)-Service|aa-(?:enforce|complain|disable)|ufw (?:en|dis)able|iptables -F|modprobe|rmmod)\b.{0,60}"
)


class Title(NamedTuple):
    text: str
    # Titles of one style stand at the same depth.
    style: str

    @property
    def is_heading(self) -> bool:
        return self.style.startswith("heading")


class BlockPlace(NamedTuple):
    path: tuple[Title, ...] = ()
    # The part of the path that speaks of this block, and is not left over from the labels of an earlier one.
    own: tuple[Title, ...] = ()
    # The nearest paragraph above it under the same heading.
    lead_in: str = ""
    # Whether no other block stands between the two.
    follows_lead_in: bool = False
    # How many paragraphs of those very words have led in a block so far.
    occurrence: int = 1
    # How many sections so far have had these very headings.
    section: int = 1


def label_of(line: str) -> Title | None:
    """A short line as the label of what follows, without its markup or closing punctuation."""
    if is_command(line):
        return Title(switch[0].strip(), SWITCH) if (switch := _SWITCH.search(line, 0, 200)) else None
    is_row = line.lstrip().startswith("|")
    line = line.strip(" \t\u3000|,;")
    if (is_row and "|" in line) or len(line) > 2 * _LONGEST_LABEL or _NO_LABEL.match(line):
        return None
    return _title_in(line)


def _title_in(line: str) -> Title | None:
    """Its style is that of its number or its marks. A setting or a bare figure is no title."""
    marks = _MARKS.match(line)
    text = without_markup(line[marks.end() :] if marks else line).strip(" \u3000-=*#~_】]:：")
    numbering = _NUMBERING.match(text)
    styled = marks or numbering or _TABLE_CAPTION.match(text)
    if has_cells(text) or len(text) > _LONGEST_LABEL or not re.search(r"\w", text):
        return None
    if not styled and (_SETTING.match(text) or not re.search(r"[^\W\d_]", text)):
        return None
    if numbering:
        return Title(text[numbering.end() :], f"numbered {len(re.findall(r'[0-9]+', numbering[1] or ''))}")
    if marks:
        return Title(text, marks[0][:3])
    if _TABLE_CAPTION.match(text):
        return Title(text, CAPTION)
    return Title(text, "mode" if parse_caption(text).mode else PLAIN)


def find_places(outline: Outline, spans: Sequence[Span], headers: Container[int]) -> Iterator[BlockPlace]:
    """The place of each block with these first and last lines, in order. `headers` are the lines that head tables."""
    below = _captions_below(outline, spans)
    captions = set(below.values())
    # What is in force on the way down the document.
    headings: dict[int, Title] = {}
    labels: list[Title] = []
    lead_in = ""
    sections: Counter[tuple[Title, ...]] = Counter()
    occurrences: Counter[str] = Counter()
    done = 0
    for first, last in spans:
        gap = range(done + 1, first)
        for number in filter(outline.headings.__contains__, gap):
            level, text = outline.headings[number]
            numbering = _NUMBERING.match(text)
            headings = {depth: title for depth, title in headings.items() if depth < level}
            headings[level] = Title(text[numbering.end() :] if numbering else text, f"heading {level}")
            sections[tuple(headings.values())] += 1
            labels = []
            lead_in = ""
            gap = range(number + 1, first)
        group, paragraph = _labels_and_prose(outline, [n for n in gap if n not in headers and n not in captions])
        if last in below:
            group.append(Title(outline.lines[below[last]].strip(" |*_"), CAPTION))
        group = _nearest(group)
        labels = [*_kept(labels, group), *group]
        lead_in = without_markup(" ".join(paragraph.split())[:2000]) if paragraph else lead_in
        occurrences[lead_in] += bool(paragraph)
        above = tuple(headings.values())
        yield BlockPlace(
            path=(*above, *labels),
            own=(*above, *group),
            lead_in=lead_in,
            follows_lead_in=bool(paragraph),
            occurrence=occurrences[lead_in],
            section=sections[above] or 1,
        )
        done = max(done, last)


def _labels_and_prose(outline: Outline, numbers: Sequence[int]) -> tuple[list[Title], str]:
    """The labels among these lines above a block, and their last paragraph."""
    last_fence = max((number for number in numbers if outline.kinds[number] == "fence"), default=0)
    labels = []
    paragraph: list[str] = []
    for number in numbers:
        line = outline.lines[number]
        kind = outline.kinds[number]
        if number > last_fence and number in outline.code and line.lstrip("$% ").startswith("time "):
            # The rest is what the timed program printed.
            break
        introduces = line.rstrip("* ").endswith((":", "：")) and len(line) <= 50
        if (kind == "text" or introduces) and (label := label_of(line)):
            # What stands in other code labels nothing outside it.
            if number not in outline.code or number > last_fence or label.style == SWITCH:
                labels.append(label)
        elif kind == "prose":
            paragraph = paragraph if outline.kinds[number - 1] == "prose" else []
            paragraph.append(line)
    return labels, " ".join(paragraph) or _lone_bullet(outline, numbers)


def _lone_bullet(outline: Outline, numbers: Sequence[int]) -> str:
    """A list of one item, which is all that stands above a block, introduces it as a sentence would."""
    filled = [outline.lines[number] for number in numbers if outline.lines[number].strip("|:- ")]
    return filled[0][2:] if len(filled) == 1 and filled[0].startswith(("* ", "- ", "+ ")) else ""


def _nearest(group: list[Title]) -> list[Title]:
    """A pasted page has menus and lists of parts. Of those, only the last lines can be meant as labels."""
    plain = [index for index, title in enumerate(group) if title.style == PLAIN][-_MOST_PLAIN_LABELS:]
    latest = {title.style: index for index, title in enumerate(group)}
    return [group[index] for index in sorted({*plain, *latest.values()})]


def _kept(labels: list[Title], group: list[Title]) -> list[Title]:
    """The labels that still hold. A new one ends the old one of its style and all below that, or else a plain one."""
    kept = [title for title in labels if title.style != CAPTION]
    for new in reversed(group):
        styles = [title.style for title in kept]
        if new.style != PLAIN and new.style in styles:
            kept = kept[: styles.index(new.style)]
        elif new.style != CAPTION and styles[-1:] == [PLAIN]:
            kept.pop()
    return kept


def _captions_below(outline: Outline, spans: Sequence[Span]) -> dict[int, int]:
    """By a block's last line, that of its caption, in a document that puts captions under its tables."""
    found = {}
    for _, last in spans:
        filled = [n for n in range(last + 1, min(last + 3, outline.last) + 1) if outline.kinds[n] != "blank"]
        if filled and _TABLE_CAPTION.match(outline.lines[filled[0]].strip(" |*_")):
            found[last] = filled[0]
    final = max(found.values(), default=0)
    heads_another = any(final < first <= final + 5 for first, _ in spans)
    return {} if heads_another else found

"""HTML as a browser shows it: a page, a piece of one from the clipboard, or tables inside Markdown."""

import re
from itertools import accumulate
from typing import Any

from importers.blocks.converted import MAX_BYTES, Converted, Grid, check_size, heading, spanned_down, table_lines
from importers.blocks.splitting import raised
from importers.logs import unixbench
from importers.reading import BadInput, Reading

_PAGE = re.compile(
    r"\s*(?:Version:\d[^<]{0,400})?(?:<\?xml[^>]*>\s*|<!--.{0,500}?-->\s*){0,5}"
    r"<(?:!doctype html|html|head|meta|body)\b",
    re.IGNORECASE | re.DOTALL,
)
_FRAGMENT = re.compile(r"\s*<(?:div|p|h[1-6]|table|pre|span|article|section|details|b|style)\b", re.IGNORECASE)
_MARKDOWN = re.compile(r"^(?:#{1,6} \S|```|\|.*\|)", re.MULTILINE)
_TABLE_START = re.compile(r"(?:\A|\n) *<table\b", re.IGNORECASE)
_TABLE = re.compile(r"^ *<table\b(?:(?!<table\b).)*?</table>", re.IGNORECASE | re.MULTILINE | re.DOTALL)
_NEEDS_CLOSING = re.compile(r"<(/?)(?:div|span|font|b|i|u|em|strong|small|big|center|ul|ol|blockquote|table)\b", re.I)
# Parsing takes time with the square of their number.
MOST_OPEN_TAGS = 5000
_UNSEEN = ["head", "script", "style", "template", "noscript", "svg", "nav", "button", "select"]
# Struck out, or a hidden part of a line, such as a key to sort by. A hidden table may be a tab of the page.
_WITHDRAWN = (
    'del, s, strike, [style*="line-through" i], '
    'span:is([hidden], [style*="display:none" i], [style*="display: none" i])'
)
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_PARAGRAPHS = {"p", "ul", "ol", "dl", "blockquote", "figure", "figcaption", "section", "article", "hr"}
_LINES = {"div", "li", "dt", "dd", "tr", "td", "th", "summary", "caption", "header", "footer"}


def is_web_page(reading: Reading) -> bool:
    has_table = reading.document.size <= MAX_BYTES and _TABLE_START.search(reading.head)
    return bool(has_table or _is_html(reading.head)) and not unixbench.HTML.recognise(reading)


def _is_html(text: str) -> bool:
    return bool(_PAGE.match(text) or (_FRAGMENT.match(text) and not _MARKDOWN.search(text)))


def convert(reading: Reading) -> Converted:
    if reading.document.size > MAX_BYTES:
        raise BadInput(f"a web page may have up to {MAX_BYTES // 1024**2} MB")
    text = _without_cut_row(reading)
    return Converted(_as_markdown(text[text.index("<") :]) if _is_html(text) else _TABLE.sub(_in_its_place, text))


def _without_cut_row(reading: Reading) -> str:
    """A browser closes the cell in which a page stops, and so would show 2 for 23.5."""
    text = reading.text
    row = max(text.rfind("<tr"), text.rfind("<TR")) if text[-1:] in "0123456789.," else -1
    if row < 0 or re.search(r"</(?:tr|table)", text[row:], re.IGNORECASE):
        return text
    reading.warn("the table is cut off in its last row, which is left out")
    return text[:row]


def _in_its_place(table: re.Match[str]) -> str:
    """A table inside Markdown, padded to the lines that it had, so that those below keep their numbers."""
    text = _as_markdown(table[0])
    return "\n" * max(table[0].count("\n") - text.count("\n"), 1) + text


def _as_markdown(markup: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    depths = accumulate(-1 if closes else 1 for closes in _NEEDS_CLOSING.findall(markup))
    if max(depths, default=0) > MOST_OPEN_TAGS:
        raise BadInput(f"a web page may leave up to {MOST_OPEN_TAGS:,} tags open")
    page = LexborHTMLParser(markup)
    page.strip_tags(_UNSEEN)
    for element in reversed(page.css(_WITHDRAWN)):
        element.inner_html = ""
    text = _text_of(page.root).replace("\xa0", " ")
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip(" ") for line in text.split("\n"))).strip("\n") + "\n"


def _text_of(root: Any, *, verbatim: bool = False) -> str:
    """It walks without recursion, since an old page may nest thousands of tags."""
    pieces = ["\n"]
    waiting = list(root.iter(include_text=True))[::-1]
    while waiting:
        node = waiting.pop()
        text = node if isinstance(node, str) else _own_text(node, pieces[-1], verbatim=verbatim)
        if text is None:
            end = "\n\n" if node.tag in _PARAGRAPHS else "\n" if node.tag in _LINES else ""
            waiting += [end, *list(node.iter(include_text=True))[::-1], end]
        # A block begins on a new line, but makes no empty one.
        elif text and not (isinstance(node, str) and text == "\n" and pieces[-1].endswith("\n")):
            pieces.append(text)
    return "".join(pieces[1:])


def _own_text(node: Any, before: str, *, verbatim: bool) -> str | None:
    """None for an element that only holds its children's."""
    if node.is_text_node:
        text = str(node.text_content) if verbatim else _WHITE_SPACE.sub(" ", node.text_content)
        # White space that only sets out the markup is dropped at the start of a line.
        return text.lstrip(" ") if before.endswith("\n") and not verbatim else text
    tag = node.tag
    if tag == "br":
        return "\n"
    if tag in ("sup", "sub") or re.search(r"(?i)vertical-align: *super", node.attributes.get("style") or ""):
        return raised(" ".join(node.text().split()), before)
    if re.fullmatch(r"h[1-6]", tag) and not node.css_first("table"):
        return "\n".join(["", *heading(int(tag[1]), node.text()), ""])
    if tag == "pre" and not verbatim:
        return "\n\n```\n" + _text_of(node, verbatim=True).strip("\n").replace("```", "") + "\n```\n\n"
    # A table that holds tables or titles only lays out the page.
    if tag == "table" and not any(part.css_first("table, pre, h1, h2, h3") for part in node.iter()):
        captions = [" ".join(caption.text().split()) for caption in node.css("caption")]
        return "\n".join(["\n", *captions, *table_lines(_grid(node)), ""])
    return None


def _grid(table: Any) -> Grid:
    rows = table.css("tr")
    grid: list[dict[int, str | None]] = [{} for _ in rows]
    size = 0
    for top, row in enumerate(rows):
        column = 0
        for element in (each for each in row.iter() if each.tag in ("td", "th")):
            while column in grid[top]:
                column += 1
            text = _text_of(element).strip()
            width = _span(element, "colspan")
            for below in grid[top : top + _span(element, "rowspan")]:
                below.update(dict.fromkeys(range(column, column + width)))
                below[column] = text if below is grid[top] else spanned_down(text, column)
                check_size(size := size + width)
    return [[row.get(index, "") for index in range(max(row, default=-1) + 1)] for row in grid]


def _span(element: Any, name: str) -> int:
    given = element.attributes.get(name) or ""
    return int(given) if re.fullmatch(r"[1-9][0-9]{0,2}", given) else 1

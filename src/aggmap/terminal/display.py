"""Writing to a terminal, or to the file that stands in for one."""

import re
import shutil
import sys
import textwrap
from typing import TextIO

from tqdm import tqdm

_WIDEST = 100
# In a file, lines of progress come more rarely as a run goes on.
_SHORTEST_PAUSE, _LONGEST_PAUSE, _PAUSE_SHARE = 15, 600, 0.2


class StatusLine:
    """One line that is redrawn in a terminal. A file gets a new line now and then."""

    def __init__(self) -> None:
        self._bar: tqdm | None = None
        self._next_line = 0.0

    def show(self, share: float, text: str, elapsed: float) -> None:
        if sys.stderr.isatty():
            if self._bar is None:
                # tqdm would draw nothing in a terminal that reports no height, as containers' do.
                self._bar = tqdm(total=1, bar_format="|{bar:10}| {desc}", nrows=20, leave=False)
            self._bar.n, self._bar.ncols = share, shutil.get_terminal_size().columns - 1
            self._bar.set_description_str(text)
        elif elapsed >= self._next_line:
            print(text, file=sys.stderr, flush=True)
            pause = min(max(_SHORTEST_PAUSE, _PAUSE_SHARE * elapsed), _LONGEST_PAUSE)
            self._next_line = elapsed + pause

    def clear(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None


def say(text: str, stream: TextIO) -> None:
    """Only a terminal's lines are wrapped, and never within a path."""
    lines = text.splitlines()
    if stream.isatty():
        width = min(shutil.get_terminal_size().columns, _WIDEST)
        lines = [_wrapped(line, width) for line in lines]
    tqdm.write("\n".join(lines), stream)
    stream.flush()


def _wrapped(line: str, width: int) -> str:
    """An indented line goes on below its text, which may follow a heading."""
    margin = re.match(r"( +([A-Z][\w ]{,8}: +)?)?", line)
    indent = " " * len(margin[0] if margin else "")
    return textwrap.fill(
        line, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )

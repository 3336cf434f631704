"""Runs every command of the README and the tutorials, as a reader would.

A page's `sh` and `python` blocks run in order, in one shell, in an empty folder that holds `examples/`.
Each line of an `output` block has to be among the lines that they print.
"""

import contextlib
import os
import re
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [
    ROOT / "README.md",
    ROOT / "docs/python.md",
    ROOT / "docs/constraints.md",
    ROOT / "docs/registers.md",
    ROOT / "docs/training.md",
    ROOT / "docs/sampling.md",
    *sorted(ROOT.glob("docs/tutorial*.md")),
]
BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
NOT_RUN = {"c", "json", "output", "text", "toml", "verilog", "yaml"}


def without_compiling(line):
    """The programs are built already, and scripts/check-install runs the commands that install them."""
    command = line.split(" #")[0].strip()
    if command.startswith(("cargo install", "pip install")):
        assert command in (ROOT / "scripts/check-install").read_text(), f"nothing runs `{command}`"
        return ""
    if command in ("scripts/setup", "scripts/test"):
        # This test runs inside the second, which begins with the first.
        assert os.access(ROOT / command, os.X_OK)
        return ""
    line = re.sub(r"^cargo run (--release )?--example (\w+)( --)?", r"\2", line)
    return re.sub(r"^cargo run (--release )?--", "lehr", line)


def run_page(text, folder):
    script, promised = [], []
    for _, language, code in BLOCK.findall(text):
        if language == "sh":
            script += map(without_compiling, code.splitlines())
        elif language == "python":
            script.append(f"python -W error::UserWarning -c {shlex.quote(code)}")
        else:
            assert language in NOT_RUN, f"is this run or not?\n{code}"
            promised += code.splitlines() if language == "output" else []
    assert any(script), "the page has no commands"
    shutil.copytree(ROOT / "examples", folder / "examples")
    # Files, since a pipe would stay open for as long as anything that the page leaves running.
    with (folder / ".out").open("w+") as out, (folder / ".err").open("w+") as err:
        arguments = ["bash", "-euxo", "pipefail", "-c", "\n".join(script)]
        shell = subprocess.Popen(
            arguments, cwd=folder, stdin=subprocess.DEVNULL, stdout=out, stderr=err, start_new_session=True
        )
        try:
            shell.wait(timeout=800)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
    printed = (folder / ".out").read_text()
    assert shell.returncode == 0, f"a command failed:\n{(folder / '.err').read_text()[-3000:]}"
    for line in promised:
        assert line in printed.splitlines(), f"{line!r} is not printed:\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_works(page, tmp_path):
    run_page(page.read_text(), tmp_path)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("```sh\nlehr solve examples/torus.txt --no-such-flag | cat\ntrue\n```", "a command failed"),
        ("```python\nfrom lehr import Nothing\n```", "a command failed"),
        ("```sh\nlehr solve examples/petersen.txt\n```\n```output\ncut          13\n```", "is not printed"),
        ("```sh\npip install something-else\n```", "nothing runs"),
        ("```bash\nlehr doctor\n```", "run or not"),
    ],
)
def test_a_stale_page_is_caught(text, complaint, tmp_path):
    with pytest.raises(AssertionError, match=complaint):
        run_page(text, tmp_path)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text()))
    for name, anchor in links:
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_picture_is_what_its_example_draws(tmp_path):
    subprocess.run(["picture", tmp_path / "anneal.svg"], check=True)
    fresh = (tmp_path / "anneal.svg").read_text() == (ROOT / "docs/anneal.svg").read_text()
    assert fresh, "run: cargo run --example picture -- docs/anneal.svg"

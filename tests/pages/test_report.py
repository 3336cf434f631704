"""What a browser makes of `--report`."""

import json
import random
import re
import signal
import statistics
import subprocess
import time
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import dimod
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
TORUS = EXAMPLES / "torus.txt"
AWKWARD_NAMES = ["<script>", "</title><img src=x>", "\"q\" & 'r'", "*/ $(x)", "&lt;é"]
AWKWARD_FILE = 'it\'s "a" <script> &amp; *$(x)'


def tile(page, name):
    return page.locator(f".tiles dt:text-is('{name}') + dd").inner_text()


def section(page, heading):
    return page.locator(f"section:has(h2:text-is('{heading}'))")


def points(path):
    return [
        (float(x), float(y)) for x, y in re.findall(r"[ML](-?[\d.]+) (-?[\d.]+)", path.get_attribute("d"))
    ]


def segments(path):
    ends = points(path)
    return list(zip(ends[::2], ends[1::2], strict=True))


def dots(picture):
    places = "dots => dots.map(dot => ['cx', 'cy', 'fill'].map(name => dot.getAttribute(name)))"
    return [((float(x), float(y)), fill) for x, y, fill in picture.locator(".dot").evaluate_all(places)]


def write_graph(path, vertices, edges):
    path.write_text(f"{vertices} {len(edges)}\n" + "".join(f"{i + 1} {j + 1} {w}\n" for i, j, w in edges))


def test_the_figures_are_those_of_the_result(report):
    result, page = report("solve", TORUS, "--runs", 40, "--sweeps", 20, "--seed", 1, "--temp", "3:0.5")
    runs = Counter(run["objective"] for run in result["runs"])
    assert len(runs) > 2
    assert float(tile(page, "cut")) == result["objective"]
    assert int(tile(page, "reached the best")) == runs[result["objective"]]
    bins = [re.fullmatch(r"(\d+) runs? at (\S+)", text) for text in page.locator(".bin").all_text_contents()]
    assert {float(found[2]): int(found[1]) for found in bins} == runs
    assert list(map(int, page.locator(".listing dd").all_text_contents())) == result["assignment"]

    cut, temperature = map(points, section(page, "The anneal").locator(".curve").all())
    assert (len(cut), len(temperature)) == (21, 20)
    # On a screen, y grows downwards.
    assert cut[-1][1] < cut[0][1]
    assert [y for _, y in temperature] == sorted({y for _, y in temperature})


@pytest.mark.parametrize(
    "options",
    [
        "--engine sim --runs 3",
        "--runs 5 --first-run 7 --ensemble 4",
        "--ensemble inf",
        "--hopfield --runs 4",
        "--order random --runs 3 --clamp 1=1,9=0",
        "--schedule linear --temp 2:0",
        "--temp 0",
        "--sweeps 1",
    ],
)
def test_the_course_is_that_of_the_best_run(report, options):
    _, page = report("solve", TORUS, *options.split())
    assert page.locator(".warning").count() == 0
    last_frame = section(page, "The anneal").locator("svg svg").last
    assert last_frame.inner_html() == section(page, "The best solution").locator("svg svg").inner_html()


@pytest.mark.parametrize(("columns", "rows"), [(7, 4), (4, 7)])
def test_a_lattice_shows_each_side_and_each_frustrated_edge(report, tmp_path, columns, rows):
    dice, cells = random.Random(1), range(columns * rows)
    pairs = [(c, c - c % columns + (c + 1) % columns) for c in cells] + [
        (c, (c + columns) % 28) for c in cells
    ]
    edges = [(i, j, dice.choice([-1, 1])) for i, j in pairs]
    write_graph(tmp_path / "torus", len(cells), edges)
    result, page = report("solve", "torus")
    picture, sides = section(page, "The best solution"), result["assignment"]

    def place(column, row):
        return (column, row) if columns > rows else (row, column)

    centres = [place(cell % columns + 0.5, cell // columns + 0.5) for cell in cells]
    is_dark = "(path, centres) => centres.map(([x, y]) => +path.isPointInFill(new DOMPoint(x, y)))"
    assert picture.locator(".cells[data-value='1']").evaluate(is_dark, centres) == sides
    frustrated = [(i, j) for i, j, weight in edges if (sides[i] == sides[j]) == (weight > 0)]
    across = [(i, i // columns == j // columns) for i, j in frustrated]
    borders = {
        place(i % columns + (1 if level else 0.5), i // columns + (0.5 if level else 1))
        for i, level in across
    }
    assert borders
    assert {((x + u) / 2, (y + v) / 2) for (x, y), (u, v) in segments(picture.locator(".broken"))} == borders


def test_a_tour_joins_its_cities_in_order(report):
    result, page = report("solve", EXAMPLES / "ten-cities.tsp", "--runs", 16, "--seed", 1)
    picture, order = section(page, "The best solution"), result["assignment"]
    cities = [place for place, _ in dots(picture)]
    assert result["valid"]
    assert [start for start, _ in segments(picture.locator(".legs"))] == [cities[city] for city in order]


def test_what_is_no_tour_says_so(report):
    result, page = report("solve", EXAMPLES / "ten-cities.tsp", "--penalty", 0.01, "--runs", 2, "--seed", 1)
    assert (result["objective"], tile(page, "length")) == (None, "none")


def test_a_colouring_shows_its_colours_and_conflicts(report, tmp_path):
    edges = [(i, j) for i in range(1, 6) for j in range(1, i)]
    (tmp_path / "k5.col").write_text("p edge 5 10\n" + "".join(f"e {i} {j}\n" for i, j in edges))
    result, page = report("solve", "k5.col", "--colors", 4, "--runs", 8, "--seed", 1)
    picture = section(page, "The best solution")
    fills = dict(dots(picture))
    assert len(set(zip(fills.values(), result["assignment"], strict=True))) == len(set(fills.values())) == 4
    [(one, other)] = segments(picture.locator(".broken"))
    assert fills[one] == fills[other]


def test_a_large_problem_makes_a_small_page(report, tmp_path):
    dice, vertices = random.Random(1), 30_000
    write_graph(tmp_path / "large", vertices, [(*dice.sample(range(vertices), 2), 1) for _ in range(60_000)])
    _, page = report("solve", "large", "--sweeps", 10)
    assert "variables in order" in section(page, "The best solution").inner_text()
    assert (tmp_path / "page.html").stat().st_size < 1_000_000


@pytest.mark.parametrize("scale", [0, 1e-30, 1, 1e30])
@pytest.mark.parametrize("offset", [0, -123456789012.5])
def test_objectives_of_any_size_are_drawn(report, tmp_path, scale, offset):
    bqm = dimod.BQM({0: scale}, {(0, 1): 3 * scale, (1, 2): -scale}, offset, "SPIN")
    (tmp_path / "model.json").write_text(json.dumps(bqm.to_serializable()))
    result, page = report("solve", "model.json", "--runs", 8, "--sweeps", 5)
    assert float(tile(page, "objective")) == pytest.approx(result["objective"], rel=1e-7, abs=0)


@pytest.mark.parametrize(
    ("scale", "offset"), [(0.1, -123456789012.5), (1e-41, -1.23456789012e-30), (1e19, -1.23456789012e30)]
)
def test_the_longest_numbers_fit_beside_their_axes(report, tmp_path, scale, offset):
    bqm = dimod.BQM({0: scale}, {(0, 1): 3 * scale, (1, 2): -scale}, offset, "SPIN")
    (tmp_path / "model.json").write_text(json.dumps(bqm.to_serializable()))
    for seed in range(3):
        _, page = report("solve", "model.json", "--runs", 8, "--sweeps", 5, "--seed", seed)
        assert max(map(len, page.locator("text[text-anchor=end]").all_text_contents())) >= 15


@pytest.mark.parametrize("command", [["solve"], ["sample", "--temp", 1, "--samples", 20]])
def test_names_stay_text(report, tmp_path, command):
    bqm = dimod.generators.ran_r(1, (AWKWARD_NAMES, [AWKWARD_NAMES[:2], AWKWARD_NAMES[2:4]]), seed=1)
    (tmp_path / f"{AWKWARD_FILE}.json").write_text(json.dumps(bqm.to_serializable()))
    _, page = report(*command, f"{AWKWARD_FILE}.json")
    assert page.locator("h1").inner_text() == f"{AWKWARD_FILE}.json"
    assert page.title().startswith(AWKWARD_FILE)
    assert sorted(page.locator(".names text").all_text_contents()) == sorted(AWKWARD_NAMES)


def test_samples_show_their_means(report):
    result, page = report("sample", EXAMPLES / "and-gate.json", "--temp", 0.5, "--samples", 1000)
    shown = section(page, "Means").locator(".bar text:last-child").all_text_contents()
    assert list(map(float, shown)) == pytest.approx(result["mean"])
    energies = [a * b - 2 * (a + b) * out + 3 * out for a, b, out in result["samples"]]
    assert float(tile(page, "objective")) == pytest.approx(sum(energies) / 1000)


@pytest.mark.parametrize("options", [["--summary"], ["--tempering"]])
def test_a_summary_is_plotted_against_temperature(report, options):
    arguments = ["--temps", "0.6,0.1,0.3,1.2", "--runs", 8, "--samples", 200, *options]
    result, page = report("sample", EXAMPLES / "torus.txt", *arguments)
    dots = section(page, "Against temperature").locator("circle").all()
    heights = [-float(dot.get_attribute("cy")) for dot in dots[:4]]
    cuts = [at["energy"] for at in sorted(result["summary"], key=lambda at: at["temp"])]
    assert len(dots) == 8
    assert statistics.correlation(heights, cuts) > 0.9999
    shown = page.locator("table.numbers td:nth-child(2)").all_inner_texts()
    assert [float(cell.split("±")[0]) for cell in shown] == pytest.approx(
        [at["energy"] for at in result["summary"]], rel=1e-5
    )
    assert page.locator(".warning").all_inner_texts() == [f"Warning: {text}." for text in result["warnings"]]
    assert result["warnings"]


def test_training_shows_its_net_and_keeps_the_tables_words(report, tmp_path):
    rows = [f"{a},{b},{'<b>' if a != b else '</svg>'}" for a in (0, 1) for b in (0, 1)] * 4
    (tmp_path / AWKWARD_FILE).write_text("\n".join(["<script>,*/ $(x),label", *rows]))
    result, page = report("train", AWKWARD_FILE, "--seed", 1)
    assert page.locator("h1").inner_text() == AWKWARD_FILE
    assert float(tile(page, "energy")) == result["energy"]
    assert tile(page, "training accuracy") == f"{result['train_accuracy']:.1%}"
    net = section(page, "The best net").text_content()
    assert all(words in net for words in ["<script>", "*/ $(x)", "</svg>"])
    rows = section(page, "The classes").locator("tr").all()
    cells = [row.locator("th, td").all_inner_texts() for row in rows]
    assert cells[0] == ["class", "accuracy", *result["classes"]]
    scores = zip(result["classes"], result["class_accuracy"], result["confusion"], strict=True)
    assert cells[1:] == [[label, f"{share:.1%}", *map(str, counts)] for label, share, counts in scores]
    energies = points(section(page, "The search").locator("path.curve").first)
    assert energies[-1][1] > energies[0][1], "the curve ends lower than it starts"


@pytest.mark.parametrize("method", ["anneal", "greedy", "mean-field"])
def test_a_task_has_a_page_under_every_method(report, method):
    _, page = report("train", "--task", "xor", "--method", method, "--seed", 1)
    assert page.locator("h1").inner_text() == "xor"


def test_a_build_shows_resources_and_timing(report, tmp_path):
    (tmp_path / AWKWARD_FILE).write_text("1 0\n")
    options = ["--hopfield", "--board", "hx8k-breakout", "--out", "out */ $(x)"]
    result, page = report("build", AWKWARD_FILE, *options)
    assert page.locator("h1").inner_text() == AWKWARD_FILE
    assert f"{result['luts']} of 7680" in section(page, "Resources").text_content()
    assert f"{1000 / result['fmax_mhz']:.2f} ns" in section(page, "Timing").text_content()
    assert result["bitstream"] in section(page, "Build").text_content()


def test_a_phone_needs_no_sideways_scrolling(report):
    _, page = report("solve", TORUS)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_figure_alone_is_an_svg_file(lehr, tmp_path):
    lehr("solve", TORUS, "--report", "new folder/figure.SVG")
    assert (
        ElementTree.parse(tmp_path / "new folder/figure.SVG").getroot().tag
        == "{http://www.w3.org/2000/svg}svg"
    )


def test_a_bad_place_is_refused_before_the_work_and_costs_no_file(lehr, tmp_path):
    (tmp_path / "graph").write_text("2 1\n1 2 1\n")
    endless = ["solve", "graph", "--sweeps", 4_000_000_000, "--report"]
    assert "not a page" in lehr(*endless, "graph", code=2)
    assert "--report graph/page.html" in lehr(*endless, "graph/page.html", code=2)
    assert "--report ." in lehr(*endless, ".", code=2)
    lehr("solve", "missing", "--report", "page.html", code=2)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"graph": "2 1\n1 2 1\n"}
    for _ in range(2):
        lehr("solve", "graph", "--report", "page")


def catches_interrupt(process):
    caught = Path(f"/proc/{process.pid}/status").read_text().split("SigCgt:")[1].split()[0]
    return int(caught, 16) >> (signal.SIGINT - 1) & 1


def test_ctrl_c_still_gives_a_page(look, tmp_path):
    options = ["--seed", "1", "--sweeps", "4000000000", "--report", tmp_path / "page.html"]
    command = ["lehr", "solve", TORUS, *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + 60
            while process.poll() is None and not catches_interrupt(process):
                assert time.monotonic() < deadline, "it never listened for Ctrl-C"
                time.sleep(0.02)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=60) == 130
        finally:
            process.kill()
    assert "best state so far" in look(tmp_path / "page.html").locator(".warning").inner_text()

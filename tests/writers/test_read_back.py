"""Models and graphs that other programs write are read back with the same optimum."""

import itertools
import json
import subprocess
from random import Random

import dimod
import highspy
import networkx
import pulp
import pytest


def solve(path, *options):
    command = ["lehr", "solve", path, "--seed", "1", "--json", *options]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def highs(path):
    solver = highspy.Highs()
    for option, value in {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0}.items():
        solver.setOptionValue(option, value)
    solver.readModel(str(path))
    return solver


def optimum(solver):
    solver.run()
    assert solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return pytest.approx(solver.getInfo().objective_function_value, abs=1e-5)


def assert_solved(path, expected):
    result = solve(path)
    assert (result["valid"], result["objective"]) == (True, expected), path.read_text()


def everyday_model(random):
    """Bits and integers, some with no bounds, and a pinned total, the slack of a range and a peak."""
    sign = random.choice([1, -1])
    model = pulp.LpProblem("plan", pulp.LpMinimize if sign > 0 else pulp.LpMaximize)
    variables = [pulp.LpVariable(f"pick_{i}", cat="Binary") for i in range(12)]
    variables += [pulp.LpVariable("shift", -3, 4, "Integer"), pulp.LpVariable("crates", 0, None, "Integer")]
    planted = {variable.name: random.randint(0, 1) for variable in variables}
    total, slack, peak = (
        pulp.LpVariable("total"),
        pulp.LpVariable("slack", 0, 2.5),
        pulp.LpVariable("peak", 0),
    )

    def weighed(count):
        """A sum, and its value in the planted assignment."""
        terms = [(variable, random.randint(-40, 60) / 10) for variable in random.sample(variables, count)]
        return pulp.LpAffineExpression(terms), round(sum(w * planted[v.name] for v, w in terms), 1)

    model += sign * (weighed(len(variables))[0] + 0.5 * total + 1.5 * peak)
    model += pulp.lpSum(variables) <= 16
    model += 2 * total == weighed(6)[0]
    for _ in range(2):
        (lower, least), (upper, most) = weighed(7), weighed(7)
        model += lower >= least - 1
        model += upper <= most + 1
        model += peak >= weighed(5)[0]
    band, level = weighed(5)
    model += band + slack == level + 1
    return model


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("seed", range(12))
def test_models_of_pulp_and_highs(tmp_path, seed):
    model = everyday_model(Random(seed))
    model.writeLP(tmp_path / "pulp.lp")
    model.writeMPS(tmp_path / "pulp.mps")
    solver = highs(tmp_path / "pulp.lp")
    expected = optimum(solver)
    assert_solved(tmp_path / "pulp.lp", expected)
    assert_solved(tmp_path / "pulp.mps", expected)

    solver.changeObjectiveOffset(2.5)
    solver.changeRowBounds(0, 1, 16.5)
    for name in "highs.lp", "highs.mps":
        solver.writeModel(str(tmp_path / name))
        assert_solved(tmp_path / name, optimum(highs(tmp_path / name)))


@pytest.mark.parametrize("seed", range(30))
def test_ranges_and_bounds_of_mps_mean_what_they_do_to_highs(tmp_path, seed):
    random = Random(seed)
    bounds = [
        [],
        ["BV {}"],
        ["UP {} 4"],
        ["LO {} -2", "UP {} 3"],
        ["FX {} 0"],
        ["MI {}", "UP {} 2"],
        ["FR {}"],
    ]
    bounds += [["PL {}"], ["LI {} -1", "UI {} 5"], ["LO {} -4"]]
    kinds = [random.choice("LGE") for _ in range(3)]
    lines = ["NAME x", "OBJSENSE", f" {random.choice(['MIN', 'MAX'])}", "ROWS", " N cost"]
    lines += [*(f" {kind} r{i}" for i, kind in enumerate(kinds)), *(f" E box{j}" for j in range(5))]
    lines += ["COLUMNS", " m 'MARKER' 'INTORG'"]
    for j in range(5):
        lines += [f" x{j} cost {random.randint(-9, 9)} box{j} 1"]
        lines += [f" x{j} r{i} {random.randint(-3, 3)}" for i in range(3)]
    lines += [" m 'MARKER' 'INTEND'", "RHS", " rhs cost 7", *(f" rhs box{j} -6" for j in range(5))]
    lines += ["RANGES", *(f" rng box{j} 12" for j in range(5))]
    lines += [f" rng r{i} {random.choice([-5, 5])}" for i in range(3) if random.random() < 0.7]
    lines += [
        "BOUNDS",
        *(f" {bound.format(f'bnd x{j}')}" for j in range(5) for bound in random.choice(bounds)),
    ]
    path = tmp_path / "model.mps"
    path.write_text("\n".join([*lines, "ENDATA", ""]))
    assert_solved(path, optimum(highs(path)))


@pytest.mark.parametrize("seed", range(4))
def test_models_of_dimod(tmp_path, seed):
    random = Random(seed)
    a, b, c = dimod.Binaries("abc")
    n = dimod.Integer("n", lower_bound=-2, upper_bound=3)
    objective = dimod.quicksum(random.randint(-9, 9) * term for term in (a, b, c, n, a * n, b * c, n * n))
    load = 2 * a + 1.5 * b + n
    models = [dimod.ConstrainedQuadraticModel() for _ in range(2)]
    for model, cost in zip(models, (load, dimod.Real("load", lower_bound=-9)), strict=True):
        model.set_objective(objective + cost + 4)
        model.add_constraint(a + b + c + n <= 3)
    models[1].add_constraint(cost - load == 0)
    (tmp_path / "model.lp").write_text(dimod.lp.dumps(models[1]))
    exact = dimod.ExactCQMSolver().sample_cqm(models[0]).filter(lambda row: row.is_feasible)
    assert_solved(tmp_path / "model.lp", exact.first.energy)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", [networkx.Graph, networkx.MultiGraph, networkx.DiGraph])
@pytest.mark.parametrize("write", [networkx.write_gml, networkx.write_graphml])
def test_graphs_of_networkx(tmp_path, seed, kind, write):
    random = Random(seed)
    names = ["Zoë", 'say "hi"', "a & b", "[x]", "#1", "7", "<n>", "alone"]
    graph = kind(name="test")
    graph.add_nodes_from(names, size=2.5)
    for _ in range(16):
        ends = random.sample(names[:-1], 2)
        weight = random.choice([random.randint(-3, 9), random.random()])
        graph.add_edge(*sorted(ends), weight=weight, colour="red")
    write(graph, tmp_path / "graph")

    def cut(sides):
        return sum(weight for u, v, weight in graph.edges(data="weight") if sides[u] != sides[v])

    best = max(cut(dict(zip(names, sides, strict=True))) for sides in itertools.product([0, 1], repeat=8))
    result = solve(tmp_path / "graph")
    assert result["objective"] == pytest.approx(best)
    assert cut(dict(zip(map(str, result["variables"]), result["assignment"], strict=True))) == pytest.approx(
        best
    )

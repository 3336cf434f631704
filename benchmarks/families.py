"""Generated models with hard constraints, as LP and WCNF text."""

import math
from collections.abc import Callable, Iterable
from random import Random

Terms = Iterable[tuple[int, str]]


def total(terms: Terms) -> str:
    return "\n  ".join(f"{coefficient:+} {name}" for coefficient, name in terms)


def lp(costs: dict[str, int], rows: list[str]) -> str:
    """Every variable that has a cost is binary."""
    objective = total((cost, name) for name, cost in costs.items())
    body = "".join(f" r{number}: {row}\n" for number, row in enumerate(rows))
    return f"Minimize\n obj: {objective}\nSubject To\n{body}Binaries\n {' '.join(costs)}\nEnd\n"


def crews(random: Random, flights: int = 100, routes: int = 2000) -> str:
    """Set partitioning: each flight is on exactly one of the chosen routes."""
    drawn = [range(first, first + 5) for first in range(0, flights, 5)]
    sets = [set(route) for route in drawn]
    while len(sets) < routes:
        first = random.randrange(flights)
        sets.append({(first + step) % flights for step in random.sample(range(25), random.randint(2, 7))})
    costs = {f"x{j}": 60 + 20 * len(route) + random.randrange(120) for j, route in enumerate(sets)}
    rows = [
        total((1, f"x{j}") for j, route in enumerate(sets) if i in route) + " = 1" for i in range(flights)
    ]
    return lp(costs, rows)


def depots(random: Random, sites: int = 20, customers: int = 60) -> str:
    """Facility location with capacities, where one switch opens all of a depot's customers."""
    places = [(random.random(), random.random()) for _ in range(sites + customers)]
    demands = [random.randint(5, 35) for _ in range(customers)]
    costs = {f"y{i}": random.randint(300, 700) for i in range(sites)}
    rows = [total((1, f"x{i}_{j}") for i in range(sites)) + " = 1" for j in range(customers)]
    for i in range(sites):
        for j, demand in enumerate(demands):
            costs[f"x{i}_{j}"] = round(10 * demand * math.dist(places[i], places[sites + j]))
        load = total((demand, f"x{i}_{j}") for j, demand in enumerate(demands))
        rows.append(f"{load} - {random.randint(100, 260)} y{i} <= 0")
    return lp(costs, rows)


def agents(random: Random, count: int = 10, jobs: int = 100) -> str:
    """Generalised assignment, where cheap jobs are heavy."""
    sizes = [[random.randint(1, 100) for _ in range(jobs)] for _ in range(count)]
    costs = {
        f"x{i}_{j}": 111 - sizes[i][j] + random.randint(-10, 10) for i in range(count) for j in range(jobs)
    }
    rows = [total((1, f"x{i}_{j}") for i in range(count)) + " = 1" for j in range(jobs)]
    for i, own in enumerate(sizes):
        rows.append(
            total((size, f"x{i}_{j}") for j, size in enumerate(own)) + f" <= {4 * sum(own) // 5 // count}"
        )
    return lp(costs, rows)


def projects(random: Random, count: int = 60, each: int = 9) -> str:
    """A project that is chosen needs enough of its resources, and two projects may want the same one."""
    costs: dict[str, int] = {}
    rows = []
    for p in range(count):
        supplies = [(random.randint(10, 190), f"x{p}_{k}") for k in range(each)]
        costs |= {name: random.randint(5, 200) for _, name in supplies} | {f"y{p}": 0}
        need = int(sum(size for size, _ in supplies) * random.uniform(0.3, 0.9))
        rows.append(f"{total(supplies)} - {need} y{p} >= 0")
    resources = [name for name in costs if name[0] == "x"]
    rows += [total((1, name) for name in random.sample(resources, 3)) + " <= 1" for _ in range(count)]
    for group in range(3):
        worths = [(random.randint(20, 200), f"y{p}") for p in range(group, count, 3)]
        costs[f"z{group}"] = 10_000
        goal = sum(worth for worth, _ in worths) * 2 // 3
        rows.append(f"{total(worths)} + {goal // 2} z{group} >= {goal}")
    return lp(costs, rows)


def knapsacks(random: Random, items: int = 250, count: int = 10) -> str:
    """One choice of items that fits several knapsacks."""
    sizes = [[random.randint(1, 1000) for _ in range(items)] for _ in range(count)]
    costs = {f"x{j}": -sum(own[j] for own in sizes) // count - random.randint(0, 500) for j in range(items)}
    return lp(costs, [total(zip(own, costs, strict=True)) + f" <= {sum(own) // 4}" for own in sizes])


def wcnf(hard: Iterable[Iterable[int]], soft: Iterable[tuple[int, Iterable[int]]]) -> str:
    clauses = [*(("h", clause) for clause in hard), *soft]
    return "".join(f"{weight} {' '.join(map(str, clause))} 0\n" for weight, clause in clauses)


def cover(random: Random, sets: int = 1000, elements: int = 500) -> str:
    """Set covering, where the sets cost about the same."""
    hard = [random.sample(range(1, sets + 1), 30) for _ in range(elements)]
    return wcnf(hard, ((random.randint(3, 5), [-j]) for j in range(1, sets + 1)))


def packing(random: Random, vertices: int = 400) -> str:
    """The heaviest independent set of a random graph."""
    pairs = [(-i, -j) for i in range(1, vertices + 1) for j in range(1, i) if random.random() < 0.08]
    return wcnf(pairs, ((random.randint(1, 20), [i]) for i in range(1, vertices + 1)))


def circuit(random: Random, inputs: int = 120, gates: int = 1500) -> str:
    """The cheapest inputs with which a random circuit gives the outputs of some other inputs."""
    values = [False, *(random.random() < 0.5 for _ in range(inputs))]
    hard: list[list[int]] = []
    for out in range(inputs + 1, inputs + gates + 1):
        a, b = (wire * random.choice([1, -1]) for wire in random.sample(range(max(1, out - 300), out), 2))
        one, other = (values[abs(wire)] == (wire > 0) for wire in (a, b))
        if random.random() < 0.3:
            values.append(one != other)
            hard += [[-out, a, b], [-out, -a, -b], [out, -a, b], [out, a, -b]]
        else:
            values.append(one and other)
            hard += [[-out, a], [-out, b], [out, -a, -b]]
    hard += [[out if values[out] else -out] for out in range(len(values) - 60, len(values))]
    return wcnf(hard, ((random.randint(1, 9), [-wire]) for wire in range(1, inputs + 1)))


def mixture(random: Random, variables: int = 300) -> str:
    """Random clauses of three literals that must hold, and of two that should."""

    def clause(length: int) -> list[int]:
        return [
            variable * random.choice([1, -1]) for variable in random.sample(range(1, variables + 1), length)
        ]

    hard = [clause(3) for _ in range(3 * variables)]
    return wcnf(hard, ((random.randint(1, 10), clause(2)) for _ in range(5 * variables)))


#: Each under the name of its file.
FAMILIES: dict[str, Callable[[Random], str]] = {
    **{f"{make.__name__}.lp": make for make in (crews, depots, agents, projects, knapsacks)},
    **{f"{make.__name__}.wcnf": make for make in (cover, packing, circuit, mixture)},
}

"""lehr with no options beside dwave-samplers with none, from one read to a few, on one core."""

import statistics
import tempfile
from pathlib import Path

import generated
from annealers import ising, lehr_trial, peer_trial
from generated import gaussian, sign
from measure import Lehr, table

READS = [1, 4, 16, 64]
# The default of both.
SWEEPS = 1000


def row(lehr: Lehr, graph: Path) -> dict[str, object]:
    ours = {reads: lehr_trial(lehr, graph, reads, SWEEPS) for reads in READS}
    peer = {reads: peer_trial(graph, reads, SWEEPS) for reads in READS}
    most = READS[-1]
    error = sum(statistics.variance(trial[most].cuts) / most for trial in (ours, peer)) ** 0.5
    return {
        "problem": graph.name,
        **{f"ratio, {reads}": peer[reads].seconds / ours[reads].seconds for reads in READS},
        f"probes/ns, {most}": ising(graph).num_variables * SWEEPS / ours[most].seconds_a_run / 1e9,
        "mean cut": f"{statistics.mean(ours[most].cuts):,.1f}",
        "peer's": f"{statistics.mean(peer[most].cuts):,.1f}",
        "error of the difference": f"{error:.1f}",
    }


def compare(lehr: Lehr, graphs: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        made = [
            generated.lattice(folder, 10, gaussian),
            generated.complete(folder, 100, gaussian),
            generated.complete(folder, 500, gaussian),
            generated.complete(folder, 2000, sign),
        ]
        rows = [row(lehr, graph) for graph in graphs + made]
    table(f"The time of dwave-samplers over lehr's, for so many reads of {SWEEPS:,} sweeps", rows)

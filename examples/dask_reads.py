"""Spreads reads over Dask workers. Read k depends only on the seed and k, so they match one machine's."""

from typing import Any

import dimod
from dask.distributed import Client
from lehr import LehrSampler


def spread(client: Any, bqm: dimod.BinaryQuadraticModel, reads: int, share: int, seed: int) -> Any:
    """Gives each task `share` reads."""
    parts = [
        client.submit(
            LehrSampler(num_threads=1).sample,
            bqm,
            seed=seed,
            first_read=first,
            num_reads=min(share, reads - first),
        )
        for first in range(0, reads, share)
    ]
    return dimod.concatenate(client.gather(parts))


if __name__ == "__main__":
    model = dimod.generators.ran_r(1, 60, seed=1)
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        samples = spread(cluster, model, reads=100, share=32, seed=5)
    alone = LehrSampler().sample(model, num_reads=100, seed=5)
    print(
        f"{len(samples)} reads, the same as on one machine:",
        (samples.record.sample == alone.record.sample).all(),
    )

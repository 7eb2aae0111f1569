"""The parts that one running server shares between its threads."""

from mamba.server.config import Config
from mamba.server.heap import Sweeper
from mamba.server.limits import Ledger
from mamba.server.loop import Loop
from mamba.server.metrics import Metrics
from mamba.server.pool import Pool

_NEARLY_FULL = 0.9


class Runtime:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.loop = Loop()
        self.pools = {name: Pool(name, each, self.loop) for name, each in config.queues.items()}
        self.ledger = Ledger(config.limits)
        self.sweeper = Sweeper(self.loop)
        self.metrics = Metrics(self.pools, self.ledger)
        self.draining = False

    @property
    def overloaded(self) -> bool:
        fullest = max(self.ledger.fullness, *(pool.fullness for pool in self.pools.values()))
        return fullest >= _NEARLY_FULL

"""The arbiter as a CrewAI tool. It reads the ledger, so the manager has no way to hand it a score."""

from pydantic import BaseModel

from design_jury.consensus.arbiter import arbitrate
from design_jury.consensus.ledger import Step
from design_jury.tools.panel import PanelTool, RoundArgument


class ConsensusArbiter(PanelTool):
    name: str = "consensus_arbiter"
    args_schema: type[BaseModel] = RoundArgument

    def _run(self, round: int) -> str:
        return self._take(
            lambda ledger: ledger.next_step is Step.ARBITRATE,
            lambda panel: panel.record(arbitrate(panel.ledger)),
        )

"""A panel as one step of your own CrewAI Flow: a fusion, and a debate if its judge is unsure.

MODEL_NAME=... python examples/ask_flow.py "How should two services share a user's session?"
"""

import sys

from crewai.flow import Flow, listen, router, start
from pydantic import BaseModel

from design_jury.crew import DesignJury, JuryError, Result


class Inquiry(BaseModel):
    question: str = ""
    answer: str = ""


class SecondOpinion(Flow[Inquiry]):
    @start()
    async def fuse(self) -> Result:
        return await DesignJury().aask(self.state.question, pattern="fusion")

    @router(fuse)
    def route(self, result: Result) -> str:
        self.state.answer = result.final_output
        analyses = [stage.analysis for stage in result.stages if stage.analysis]
        is_sure = result.status == "answered" and analyses and analyses[-1].confidence_score >= 0.85
        return "sure" if is_sure else "unsure"

    @listen("sure")
    def accept(self) -> str:
        return self.state.answer

    @listen("unsure")
    def argue(self) -> str:
        result = DesignJury().ask(self.state.question, pattern="debate")
        return result.final_output or "\n".join(["No answer.", *result.errors])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        print(SecondOpinion(tracing=False, suppress_flow_events=True).kickoff(inputs={"question": sys.argv[1]}))
    except JuryError as error:
        sys.exit(f"Error: {error}")

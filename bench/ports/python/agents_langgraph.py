"""The agents workload on LangGraph: one graph, compiled outside the timed part, with a `Send` per step."""

import os
from dataclasses import dataclass
from typing import Literal, TypedDict
from uuid import uuid4

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command, Send

import agents

# Tracing would be timed, and would send every run to a remote service.
for prefix in "LANGSMITH", "LANGCHAIN":
    os.environ[f"{prefix}_TRACING"] = os.environ[f"{prefix}_TRACING_V2"] = "false"


class Agent(TypedDict):
    key: str
    state: int
    left: int


class Team(TypedDict):
    agents: list[Agent]


@dataclass
class Context:
    step: agents.Step


def think(state: Agent, runtime: Runtime[Context]) -> Command[Literal["think"]] | None:
    key, left = state["key"], state["left"] - 1
    following = Agent(key=key, state=runtime.context.step(key, state["state"]), left=left)
    return Command(goto=Send("think", following)) if left else None


def start(team: Team) -> list[Send]:
    return [Send("think", agent) for agent in team["agents"]]


def runtime(threads: int, *, checkpointed: bool) -> agents.Runtime:
    builder = StateGraph(Team, context_schema=Context)
    builder.add_node(think, input_schema=Agent).add_conditional_edges(START, start)
    graph = builder.compile(checkpointer=InMemorySaver() if checkpointed else None)

    def run(keys: list[str], steps: int, step: agents.Step) -> None:
        team = Team(agents=[Agent(key=key, state=state, left=steps) for state, key in enumerate(keys, 1)])
        config = RunnableConfig(
            max_concurrency=threads, recursion_limit=steps + 1, configurable={"thread_id": uuid4().hex}
        )
        graph.invoke(team, config, context=Context(step))

    return run

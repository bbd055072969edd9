"""The agents workload on LangGraph: a run of a looping graph per agent, compiled outside the timed part."""

import os
from dataclasses import dataclass
from typing import Literal, TypedDict
from uuid import uuid4

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command

import agents

# Tracing would be timed, and would send every run to a remote service.
for prefix in "LANGSMITH", "LANGCHAIN":
    os.environ[f"{prefix}_TRACING"] = os.environ[f"{prefix}_TRACING_V2"] = "false"


class Agent(TypedDict):
    key: str
    state: int
    left: int


@dataclass
class Context:
    step: agents.Step


def think(state: Agent, runtime: Runtime[Context]) -> Command[Literal["think"]]:
    update = {"state": runtime.context.step(state["key"], state["state"]), "left": state["left"] - 1}
    return Command(update=update, goto="think" if update["left"] else ())


def runtime(threads: int, *, checkpointed: bool) -> agents.Runtime:
    builder = StateGraph(Agent, context_schema=Context).add_node(think).add_edge(START, "think")
    graph = builder.compile(checkpointer=InMemorySaver() if checkpointed else None)

    def run(keys: list[str], steps: int, step: agents.Step) -> None:
        configs: list[RunnableConfig] = [
            {
                "max_concurrency": threads,
                "recursion_limit": steps + 1,
                "configurable": {"thread_id": uuid4().hex},
            }
            for _ in keys
        ]
        inputs = [Agent(key=key, state=state, left=steps) for state, key in enumerate(keys, 1)]
        graph.batch([*inputs], configs, context=Context(step))

    return run

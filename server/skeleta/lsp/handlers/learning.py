"""The request that advances a session in which a person teaches a grammar. It runs no program."""

from functools import partial

from skeleta.budget import DEFAULT_BUDGET_SECONDS
from skeleta.lsp.messages import ChoiceResponse, LearnParams, LearnResponse, ScreenResponse
from skeleta.lsp.server import server
from skeleta.lsp.workers.dispatch import collect_job_values
from skeleta.lsp.workers.job import Job
lazy from skeleta.ide.learning import LearningState, iter_learning_state
lazy from skeleta.render.learning import Choice


@server.register_handler("skeleta/learn", params_type=LearnParams)
async def handle_learn(params: LearnParams) -> LearnResponse:
    function = partial(iter_learning_state, params.examples, params.answers, params.action)
    values = await collect_job_values(Job("learn", function, DEFAULT_BUDGET_SECONDS))
    state: LearningState = values[-1]
    screen = None
    if state.screen is not None:
        kind, title, details, choices = state.screen
        screen = ScreenResponse(kind, title, details, _convert_choices(choices))
    return LearnResponse(
        answers=state.answers,
        grammar=state.grammar,
        nonterminals=state.nonterminals,
        screen=screen,
        history=_convert_choices(state.history),
        step_count=state.step_count,
    )


def _convert_choices(choices: list[Choice]) -> list[ChoiceResponse]:
    return [ChoiceResponse(*choice) for choice in choices]

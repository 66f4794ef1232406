"""The parameters and results of the `skeleta/*` methods. The protocol reference describes each.

`vscode-client/src/protocol.ts` declares the same types for the extension.
"""

from collections.abc import Sequence
from typing import Annotated

import msgspec
from lsprotocol import types

from skeleta.comparison import ComparisonVerdict
from skeleta.ide.learning_actions import LearningAction
from skeleta.ide.save_example import SaveOutcome
from skeleta.ide.status import StatusKind
from skeleta.parsing.trace_strategy import TraceStrategy

_MAX_GENERATED_SENTENCES = 1_000_000


class Message(msgspec.Struct, rename="camel"):
    """A JSON object whose keys are the field names in camel case."""


class ThemeParams(Message):
    theme: str


class GrammarParams(Message, kw_only=True):
    """Selects a grammar. `region` is required only for a file that contains several."""

    uri: str
    region: str | None = None


class StepNames(Message):
    id: int
    names: list[str]


class SuggestionParams(GrammarParams, kw_only=True):
    only: list[int] | None = None
    names: list[StepNames] = msgspec.field(default_factory=list)


class CursorParams(Message):
    uri: str
    position: types.Position


class SentenceParams(GrammarParams, kw_only=True):
    sentence: str
    start: str | None = None


class PreviewParams(SentenceParams, kw_only=True):
    index: Annotated[int, msgspec.Meta(ge=0)] = 0
    against: int | None = None
    theme: str | None = None


class TraceParams(SentenceParams, kw_only=True):
    strategy: TraceStrategy = TraceStrategy.TOP_DOWN


class AddExampleParams(SentenceParams, kw_only=True):
    should_parse: bool | None = None


class CompareParams(GrammarParams, kw_only=True):
    revision: str = "HEAD"
    encoding: str | None = None


class CoverageParams(GrammarParams, kw_only=True):
    lines: list[int] | None = None


class GenerateParams(GrammarParams, kw_only=True):
    count: Annotated[int, msgspec.Meta(ge=0, le=_MAX_GENERATED_SENTENCES)] = 20
    seed: int | None = None


class VersionedMessage(Message):
    """A result or notification about the `version` of a file."""

    version: int | None


class StatusNotification(VersionedMessage):
    uri: str
    busy: bool
    state: StatusKind
    text: str
    detail: str


class ExampleItem(Message):
    range: types.Range
    sentence: str
    start: str | None
    region: str | None
    passed: bool | None
    message: str


class ExamplesResponse(VersionedMessage):
    uri: str
    examples: list[ExampleItem]


class RegionsResponse(Message):
    version: int | None
    regions: list[str]
    at_cursor: str | None


class SentenceAtResponse(VersionedMessage):
    sentence: str
    start: str | None
    region: str | None


class AddExampleResponse(VersionedMessage):
    edits: list[types.TextEdit]
    outcome: SaveOutcome


class LocatedMessage(Message):
    range: types.Range | None
    message: str


class ParseItem(Message):
    index: int
    svg: str
    latex: str
    probability: str | None
    share: str | None
    has_next: bool


class RuleItem(Message):
    range: types.Range
    text: str


class RepairItem(Message):
    sentence: str
    svg: str


class FailureItem(Message):
    position: int
    message: str
    notes: Sequence[str]
    related: list[LocatedMessage]
    closest: RepairItem | None


class PreviewResponse(VersionedMessage):
    words: Sequence[str]
    count: str
    probability: str | None
    parses: list[ParseItem]
    rules: dict[str, RuleItem]
    choices: Sequence[str]
    failure: FailureItem | None
    undecided: LocatedMessage | None


class TraceStepItem(Message):
    kind: str
    text: str
    position: int
    stack: Sequence[str]
    range: types.Range | None


class TraceResponse(VersionedMessage):
    steps: list[TraceStepItem]
    truncated: bool
    undecided: LocatedMessage | None


class SizeItem(Message):
    nonterminals: int
    rules: int


class SuggestionStepItem(Message):
    id: int
    kind: str
    reason: str
    range: types.Range | None
    depends_on: Sequence[int]
    saving: SizeItem
    hunk: Sequence[str]
    names: Sequence[str]
    warnings: Sequence[str]


class SuggestionResponse(VersionedMessage):
    text: str
    edits: list[types.TextEdit]
    before: SizeItem
    after: SizeItem
    lower_bound: int
    minimal: bool
    summary: str
    notes: Sequence[str]
    steps: list[SuggestionStepItem]


class RuleUsageItem(Message):
    range: types.Range
    sentence_count: int


class CoverageResponse(VersionedMessage):
    rules: list[RuleUsageItem]
    undecided: int


class DifferenceItem(Message):
    kind: str
    only_in: int
    sentence: str
    svg: str
    rules: dict[str, RuleItem]
    responsible: list[str]


class CompareResponse(VersionedMessage):
    structure: ComparisonVerdict
    sentences: ComparisonVerdict
    probabilities: ComparisonVerdict | None
    report: str
    summaries: list[str]
    differences: list[DifferenceItem]
    revision_text: str


class GenerateResponse(VersionedMessage):
    sentences: list[str]


class LearnParams(Message):
    examples: str
    answers: str = ""
    action: LearningAction | None = None


class ChoiceResponse(Message):
    words: str
    bracketing: str
    is_ticked: bool
    note: str


class ScreenResponse(Message):
    kind: str
    title: str
    details: list[str]
    choices: list[ChoiceResponse]


class LearnResponse(Message):
    answers: str
    grammar: str
    nonterminals: list[str]
    screen: ScreenResponse | None
    history: list[ChoiceResponse]
    step_count: int

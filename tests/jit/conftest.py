import pytest

from skeleta import jit
from skeleta.jit import kernel


@pytest.fixture
def jit_events(monkeypatch):
    """Reset the shared state of the kernels, and return the arguments of all listener calls."""
    state = kernel._JitState()
    state.unregistered_helpers = kernel._state.unregistered_helpers
    monkeypatch.setattr(kernel, "_state", state)
    events = []
    jit.set_compilation_listener(events.append)
    jit.set_fallback_listener(events.append)
    return events

"""Stage 2, passes: functions that propose transformations of a `MinimizationState`.

A pass only proposes. `runner` verifies each transformation before it becomes a state.
"""

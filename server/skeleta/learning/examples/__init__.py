"""Learn a grammar from bracketed examples, alone or with a teacher who answers yes or no.

`session.LearningSession` is the state machine that the command line, the editor and the API drive.
"""

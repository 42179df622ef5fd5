"""One package for each command, under the command's name.

In each, settings.py has the options, __init__.py the Python function, result.py what it returns,
and step.py what the command adds to the function: outputs and gates.
"""

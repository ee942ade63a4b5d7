"""Grading in confined processes.

In the command        workers starts the rest; sandbox and canary decide who may run
In a worker           worker grades; child holds one process to its limits; memory saves reruns
In the fork server    fork_server starts it, and fork_server_main is its loop
In a child            confine shuts it in, and refusals tells what it tried
"""

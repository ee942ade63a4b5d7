pytest_plugins = ["bayeslab.plugin"]

workspace(name = "movetag_workspace")

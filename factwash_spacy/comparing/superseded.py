def check_superseded(comparison):
    return ()

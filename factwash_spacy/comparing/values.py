def check_values(comparison):
    return ()

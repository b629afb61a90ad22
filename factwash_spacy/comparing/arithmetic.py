def check_arithmetic(comparison):
    return ()

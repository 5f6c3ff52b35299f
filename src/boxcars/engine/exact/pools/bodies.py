from boxcars.engine.exact import forcing


def force(evaluator, node, scope):
    return forcing.by_listing(evaluator, node, scope, forcing.pending_names(node, scope))

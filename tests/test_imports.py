"""Modules import one another in a circle only where their objects really call one another."""

import grimp

from boxcars.core.graphs import cycles

MEANT = {"engine.exact.evaluator", "engine.exact.readers", "report.answer", "dice.die"}


def test_there_are_no_accidental_cycles():
    graph = grimp.build_graph("boxcars", exclude_type_checking_imports=True, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    circles = [{x.removeprefix("boxcars.") for x in part} for part in cycles(imports) if part[1:]]
    assert [circle for circle in circles if len(circle & MEANT) != 1] == []
    assert len(circles) == len(MEANT)

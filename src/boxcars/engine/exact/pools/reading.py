from boxcars.core.distribution import Distribution
from boxcars.engine.exact.arithmetic import together
from boxcars.tree import operators as ops


def total(reader, pool):
    return reader.listed(Distribution.certain(pool)).map(ops.SUM)


def rolls(reader, pool):
    return reader.listed(pool.inner[0]).map(lambda x: pool.operator(x, *pool.args))


def applied(reader, operator, args):
    return together([reader.listed(Distribution.certain(a)) for a in args], reader.budget).map(
        lambda v: operator(*v)
    )

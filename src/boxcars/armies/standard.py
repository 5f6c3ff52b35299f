"""The standard targets: one of each kind that an army must be able to deal with."""

from boxcars.armies.army import Army, Defence, Unit


def _target(name: str, keywords: str, toughness: int, defence: Defence) -> Unit:
    return Unit(name, 0, defence.models, tuple(keywords.split()), toughness, (defence,))


STANDARD = Army(
    "the standard targets",
    edition=10,
    points=0,
    units=(
        _target("Light infantry", "Infantry", 3, Defence(10, wounds=1, save=5)),
        _target("Heavy infantry", "Infantry", 4, Defence(5, wounds=2, save=3)),
        _target("Elite infantry", "Infantry", 5, Defence(5, wounds=3, save=2, invulnerable=4)),
        _target("Light vehicle", "Vehicle", 9, Defence(1, wounds=10, save=3)),
        _target("Battle tank", "Vehicle", 11, Defence(1, wounds=14, save=2)),
        _target(
            "Titanic walker",
            "Vehicle Walker Titanic",
            12,
            Defence(1, wounds=24, save=3, invulnerable=5),
        ),
    ),
)

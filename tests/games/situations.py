"""Questions that between them use every parameter of every calculator."""

from boxcars import games
from boxcars.games.spelling import params_in

_TEXTS = """
binomial tries=10 chance=0.29 need=3
binomial tries=30 chance=2/3 need=20
binomial tries=5 chance=1/2 need=5
proc chance=0.1 dice=5 tries=4
proc chance=0.5 dice=1.5 tries=3
proc chance=0.4 luck=-1 scale=1.5 tries=5
proc chance=0.2 luck=2
prd constant=0.15 tries=9
pity chance=0.1 hard_pity=8 soft_pity=4 soft_step=0.15 featured=1/2 copies=2 tries=14 start_pity=5
pity chance=0.3 featured=0.6 no-guarantee start_guaranteed copies=2 tries=8
pity chance=0 soft_pity=2 soft_step=0.3 featured=0.5 no-guarantee tries=9
pity chance=0.2 hard_pity=4 featured=0.4 no-guarantee start_guaranteed start_pity=2 copies=2 tries=9
versus a=2d6 b=d12
versus a=d6+1 b=2d4 ties=reroll
versus a=d4 b=3 ties=b
dnd5e ac=14 bonus=5 advantage halfling_luck elven_accuracy crit_range=19 attacks=2
dnd5e ac=13 bonus=4 disadvantage halfling_luck bonus_dice=-1d4 damage=1d6-2 miss_damage=1 hp=4
dnd5e ac=15 bonus=7 attacks=3 damage=2d6+4 great_weapon=reroll crit_extra=1d6 rider=2d6 resistance
dnd5e ac=9 no-natural_rules auto_crit damage=1d4-1d4 great_weapon=floor extra_damage=1d6
    vulnerability
dnd5e ac=17 bonus=2 attacks=2 damage=1d8 rider=3d6+1 hp=14 then='bonus=6 attacks=2 damage=1d4
    advantage'
dnd5e-save dc=15 save_bonus=2 damage=4d6 targets=3 hp=8 advantage halfling_luck bonus_dice=1d4
dnd5e-save dc=12 damage=2d8-4 targets=2 hp=3 evasion resistance vulnerability disadvantage
dnd5e-save dc=12 damage=2d8 hp=9 on_save=none
warhammer attackers=10 skill=3 wound_on=3 feel_no_pain=5 models=3
warhammer attacks=9 skill=4 reroll_hits=ones wound_on=3 reroll_wounds=failed damage=2 wounds=3
    models=2
warhammer attacks=6 skill=3 strength=4 toughness=4 save=3 cover
warhammer attackers=2 attacks=d3 blast skill=4 hit_mod=2 reroll_hits=non-critical crit_hit=5
    sustained_hits=d3 lethal_hits strength=5 toughness=6 ap=-1 save=4 cover damage=d3 models=5
    wounds=2
warhammer attacks=3 rapid_fire=d3 torrent strength=9 toughness=4 wound_mod=-1 anti=4
    devastating_wounds save=2 ap=4 invulnerable=4 damage=d6 melta=1 halve_damage damage_reduction=1
    feel_no_pain=6 wounds=3
warhammer edition=11 attacks=5 skill=3 cover wound_on=2 damage=d6 melta=1 halve_damage models=1
    wounds=7
warhammer attacks=5 skill=2 wound_on=3 damage=2 melta=2 no-half_range feel_no_pain=4 models=3
warhammer attacks=4 skill=2 wound_on=2 anti=3 devastating_wounds toughness=4 save=5 models=3
    wounds=3 then='attacks=2 torrent strength=8 damage=3' then='attacks=3 skill=2 strength=5
    damage=2 anti=4 devastating-wounds sustained-hits=1'
warhammer attacks=6 skill=2 wound_on=2 anti=4 devastating_wounds damage=d2 save=5 models=5 wounds=2
    feel_no_pain=6 then='attacks=2 torrent wound_on=3 damage=2' then='attacks=4 skill=2 wound_on=3
    damage=d3 anti=4 devastating-wounds sustained-hits=1'
pool size=5 sides=8 target=5 again=7 double=8 rote ones_cancel ignore_ones=1 limit=6 need=3
pool size=6 sides=10 target=8 need=2
pool preset=shadowrun size=3 rote limit=2
pool preset=shadowrun size=2 edge=1 limit=1 need=2
pool preset=shadowrun4 size=0 edge=2
pool preset=owod size=3 target=8 again=10
pool preset=nwod size=7 again=9 rote
pool preset=nwod size=-1 again=8 rote
pool preset=exalted size=2 rote need=2
pool preset=blades size=0
pool preset=blades size=3
pool preset=year-zero size=3 skill_dice=2 gear_dice=2 push=failed need=2
pool preset=year-zero size=2 skill_dice=1 push=always
"""

SITUATIONS = _TEXTS.replace("\n    ", " ").strip().splitlines()


def situation(text):
    """A calculator's name and its parameters, from one line of text."""
    name, _, rest = text.partition(" ")
    return name, _typed(params_in(rest))


def _typed(params):
    if "then" in params:
        params["then"] = [_typed(params_in(profile)) for profile in params["then"]]
    is_int = {name for name, value in params.items() if str(value).lstrip("-").isdigit()}
    return {name: int(value) if name in is_int else value for name, value in params.items()}


def game_of(text):
    name, params = situation(text)
    return getattr(games, name.replace("-", "_"))(**params)

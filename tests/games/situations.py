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
dnd5e ac=16 name=Rapier bonus=4 attacks=2 damage=1d8+2 mastery=vex elven_accuracy rider=2d6
    rider_when=crit-or-last hp=22 regeneration=2 all='bless crit_range=18' on_crit='damage=1d4
    mastery=vex'
dnd5e ac=14 bless bonus_dice=-1d4 attacks=2 damage=1d10 mastery=topple save_dc=13 target_save=2
    rider=3d4 rider_when=crit crit_range=15 then='disadvantage damage=1d6' then='damage=1d6
    miss_damage=2'
dnd5e ac=10 attacks=2 damage=1d8+3[slashing]+1d6[fire]+1 great_weapon=reroll savage_attacker
    extra_damage=1d4[poison] rider=1d6-3[cold]+1d4 resist=slashing,acid vulnerable=Fire
    immune=poison
dnd5e ac=12 attacks=2 damage=1d12 savage_attacker hp=12 regeneration=3
fight a='hp=14 ac=13 initiative=3 bonus=3 damage=1d8+1[fire] mastery=vex regeneration=2' b='hp=11
    ac=15 attacks=2 damage=1d6 mastery=topple save_dc=14 resist=fire miss_damage=1'
fight a='hp=9 ac=8 damage=1d4 target_save=3' b='hp=30 ac=8 damage=1d6 regeneration=8'
dnd5e-save dc=15 save_bonus=2 damage=4d6 targets=3 hp=8 advantage halfling_luck bonus_dice=1d4
dnd5e-save dc=12 damage=2d8-4 targets=2 hp=3 evasion resistance vulnerability disadvantage
dnd5e-save dc=12 damage=2d8 hp=9 on_save=none
warhammer attackers=10 skill=3 wound_on=3 feel_no_pain=5 models=3
warhammer attacks=9 skill=4 reroll_hits=ones wound_on=3 reroll_wounds=failed damage=2 wounds=3
    models=2
warhammer attacks=6 skill=3 strength=4 toughness=4 save=3 cover
warhammer attacks=6 skill=3 wound_on=3 save=4 cover ignores_cover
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
warhammer name=Rifle attacks=6 skill=4 strength=5 ap=1 damage=2 toughness=5 save=3 wounds=3 models=6
    keywords='Heavy, Anti-Fly 4+, Anti-Monster 2+, Indirect Fire, Blast 2' target_keywords=fly
    stationary unseen charged crit_hit=3 points=90 all='keywords=Twin-linked lethal_hits'
    then='attacks=4 skill=3 strength=4 keywords=Lance no-lethal_hits ap=1'
warhammer edition=11 attacks=5 skill=3 hit_mod=-1 keywords=Psychic strength=2d6 toughness=7 cover
    damage=d6 reroll_damage_below=3 wounds=8 models=2 then='attacks=3 skill=3 wound_on=3
    ignores_cover'
warhammer attacks=3 skill=4 reroll_hits=ones reroll_one=hit,wound sustained_hits=1 lethal_hits
    wound_on=5 devastating_wounds damage=2 save=4 wounds=3 models=2 feel_no_pain_mortal=4
warhammer mortal_wounds=d3 attackers=2 toughness=4 save=4 wounds=2 models=3 feel_no_pain=6
    feel_no_pain_mortal=5 then='attacks=3 torrent strength=6 damage=2 devastating_wounds anti=4'
    then='mortal_wounds=1'
warhammer precision_hits attacks=7 torrent wound_on=2 anti=5 devastating_wounds damage=d3 ap=1 cover
    save=5 wounds=2 models=1 feel_no_pain=6 groups='models=2 wounds=1 save=2' leader='wounds=3
    invulnerable=4 feel_no_pain_mortal=3' then='attacks=3 torrent wound_on=3 devastating_wounds'
warhammer edition=11 attacks=8 torrent wound_on=2 anti=6 devastating_wounds damage=2 save=6 wounds=2
    models=2 groups='wounds=3 save=4' leader='wounds=2 save=2' then='mortal_wounds=d2'
    then='attacks=2 torrent wound_on=2 keywords=Precision'
warhammer edition=11 attacks=3 torrent wound_on=2 anti=2 devastating_wounds damage=3 wounds=3
    models=3 then='attacks=2 torrent wound_on=3'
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
    for name in params.keys() & {"then", "groups"}:
        params[name] = [_typed(params_in(profile)) for profile in params[name]]
    for name in params.keys() & {"all", "leader", "on_crit", "a", "b"}:
        if "=" in params[name] or name == "all":
            params[name] = _typed(params_in(params[name]))
    is_int = {name for name, value in params.items() if str(value).lstrip("-").isdigit()}
    return {name: int(value) if name in is_int else value for name, value in params.items()}


def game_of(text):
    name, params = situation(text)
    return getattr(games, name.replace("-", "_"))(**params)

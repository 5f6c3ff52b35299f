"""The parameters of Warhammer's weapons and their target."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from types import MappingProxyType
from typing import Any

from boxcars import limits
from boxcars.advice import Name, phrase
from boxcars.games import profiles, values
from boxcars.games.odds_cache import OddsCache
from boxcars.games.parameters import parameter
from boxcars.games.rules.warhammer.keywords import Keywords, plain, read_keywords
from boxcars.games.settings import Settings
from boxcars.games.spelling import Params, misfit, refusal, within
from boxcars.games.values import Dice, words_in

NO_SAVE = 7

_NOTHING = ("-", "none")
_OUT_OF_REACH = (*_NOTHING, *(f"{roll}{plus}" for roll in range(7, 13) for plus in ("", "+")))
_WITH_MORTAL_WOUNDS = ("name", "attackers", "mortal_wounds")


def _roll(label: str, meaning: str, suffix: str = "+", **details: Any) -> Any:
    return parameter("int", label, meaning, minimum=2, maximum=6, suffix=suffix, **details)


def _defence(label: str, meaning: str, suffix: str, *aliases: str) -> Any:
    return _roll(label, meaning, suffix, aliases=aliases, spellings=dict.fromkeys(_OUT_OF_REACH))


def _reroll(label: str, meaning: str) -> Any:
    names = {"none": "none", "ones": "1s", "failed": "failed", "non-critical": "all but criticals"}
    spellings = {"all": "failed", "1": "ones", "1s": "ones", "-": "none"}
    return parameter(
        "choice", label, meaning, default="none", names=names, spellings=spellings, buff=True
    )


def _modifier(label: str, meaning: str) -> Any:
    return parameter("int", label, meaning, default=0, usual=(-1, 1), buff=True)


class Weapon(Settings):
    """Some identical weapons."""

    SHORTHANDS = MappingProxyType({"twin_linked": ("reroll_wounds", "failed")})

    name: str | None = profiles.name_parameter()
    attackers: int = parameter(
        "int", "Weapons", "the weapons firing", default=1, minimum=1, usual=(1, 30), common=True
    )
    attacks: Dice = parameter(
        "dice", "Attacks", "the attacks of each weapon", default=1, minimum=0, common=True
    )
    skill: int | None = _roll(
        "Skill",
        "the hit roll needed",
        common=True,
        aliases=("bs", "ws"),
        spellings={"n/a": None, "-": None},
    )
    strength: Dice | None = parameter(
        "dice",
        "Strength",
        "the weapon's strength, rolled once",
        minimum=1,
        usual=(1, 18),
        common=True,
    )
    ap: int = parameter(
        "int",
        "AP",
        "armour penetration; -2 and 2 are the same",
        default=0,
        usual=(0, 5),
        common=True,
        spellings=dict.fromkeys(_NOTHING, 0),
    )
    damage: Dice = parameter(
        "dice", "Damage", "the damage of each unsaved wound", default=1, minimum=1, common=True
    )
    keywords: str | None = parameter(
        "text", "Keywords", "the weapon's keywords as printed, with commas", common=True
    )
    wound_on: int | None = _roll(
        "Wounds on", "the wound roll needed, in place of strength", replaces="strength"
    )
    hit_mod: int = _modifier("Hit modifier", "the net modifier to hit, capped at 1")
    wound_mod: int = _modifier("Wound modifier", "the net modifier to wound, capped at 1")
    reroll_hits: str = _reroll("Re-roll hits", "the hit rolls that are rolled again")
    reroll_wounds: str = _reroll("Re-roll wounds", "the same for wounds; twin-linked is failed")
    reroll_one: str | None = parameter(
        "text",
        "Re-roll one",
        "the steps at which one failed die is rolled again",
        choices=("hit", "wound"),
    )
    reroll_damage_below: int | None = parameter(
        "int",
        "Re-roll damage below",
        "a lower damage roll is made again, once",
        minimum=1,
        usual=(1, 7),
    )
    crit_hit: int = _roll(
        "Critical hit on", "the lowest unmodified critical hit", default=6, buff=True
    )
    anti: int = _roll("Anti", "the lowest unmodified critical wound", default=6)
    sustained_hits: Dice = parameter(
        "dice",
        "Sustained Hits",
        "extra hits for each critical hit",
        default=0,
        minimum=0,
        buff=True,
    )
    lethal_hits: bool = parameter(
        "flag", "Lethal Hits", "a critical hit wounds with no roll", buff=True
    )
    devastating_wounds: bool = parameter(
        "flag", "Devastating Wounds", "a critical wound allows no save", buff=True
    )
    torrent: bool = parameter("flag", "Torrent", "every attack hits, and none is critical")
    blast: bool = parameter("flag", "Blast", "one more attack for every five models")
    rapid_fire: Dice = parameter(
        "dice", "Rapid Fire", "extra attacks of each weapon at half range", default=0, minimum=0
    )
    melta: int = parameter(
        "int", "Melta", "extra damage at half range", default=0, minimum=0, usual=(0, 6)
    )
    half_range: bool = parameter(
        "flag",
        "Half range",
        "the target is near enough for Rapid Fire and Melta",
        default=True,
        buff=True,
    )
    ignores_cover: bool = parameter(
        "flag", "Ignores Cover", "the target has no cover from it", buff=True
    )
    precision_hits: bool = parameter("flag", "Precision", "its wounds go to the leader first")
    mortal_wounds: Dice | None = parameter(
        "dice", "Mortal wounds", "mortal wounds for each attacker, in place of a weapon", minimum=0
    )

    @cached_property
    def printed(self) -> Keywords:
        return read_keywords(self.keywords)

    def completed(self, owner: Settings) -> Params:
        """Its own values come first, then its keywords, then `all`, then the keywords there."""
        if "mortal_wounds" in self.given:
            return self.given
        for_all = self.yielding(owner.for_all)
        texts = _text(self, "keywords"), str(for_all.get("keywords", ""))
        own, common = map(read_keywords, texts)
        targets = (
            {*map(plain, words_in(_text(owner, "target_keywords")))}
            if own.anti or common.anti
            else ()
        )
        params = common.parameters() | for_all | own.parameters()
        own_anti, common_anti = own.best_anti(targets), common.best_anti(targets)
        if own_anti or (common_anti and "anti" not in for_all):
            params["anti"] = min(filter(None, (own_anti, common_anti)))
        every = dict.fromkeys(words_in(",".join(texts)))
        return params | self.given | ({"keywords": ", ".join(every)} if any(texts) else {})

    def ruled_out(self, preset: str) -> Iterator[tuple[str, str]]:
        yield from super().ruled_out(preset)
        if "mortal_wounds" in self.given:
            others = (name for name in Weapon.PARAMETERS if name not in _WITH_MORTAL_WOUNDS)
            says = phrase("cannot be given together with {mortal_wounds}")
            yield from ((name, says) for name in others)

    def check(self) -> None:
        if self.mortal_wounds:
            return
        if not self.torrent:
            self.require("skill", "without torrent")
        if not self.wound_on:
            self.require("strength", "unless {wound_on} is given")


class _AnyWeapon(Weapon, without="mortal_wounds"):
    """What `all` may hold."""


class Group(Settings):
    """Some models with their own defences."""

    models: int = parameter(
        "int", "Models", "how many there are", default=1, minimum=1, usual=(1, 20), common=True
    )
    wounds: int = parameter(
        "int",
        "Wounds",
        "the wounds of each model",
        default=1,
        minimum=1,
        usual=(1, 24),
        common=True,
    )
    save: int = parameter(
        "int",
        "Save",
        "the armour save; 7 is none",
        default=NO_SAVE,
        minimum=2,
        maximum=NO_SAVE,
        common=True,
        suffix="+",
        names={NO_SAVE: "none"},
        spellings=dict.fromkeys(_OUT_OF_REACH, NO_SAVE),
    )
    invulnerable: int | None = _defence(
        "Invulnerable save", "the invulnerable save", "++", "invuln"
    )
    feel_no_pain: int | None = _defence(
        "Feel No Pain", "the roll that cancels a point of damage", "+++", "fnp"
    )
    feel_no_pain_mortal: int | None = _defence(
        "Feel No Pain (mortal)", "the same, against mortal and devastating wounds only", "+++"
    )

    def completed(self, owner: Settings) -> Params:
        inherited = {name: x for name, x in owner.given.items() if name.startswith("feel_no_pain")}
        return inherited | self.given


class Leader(Group, without="models"):
    models = 1


def _of_each_model(name: str) -> Any:
    return Group.PARAMETERS[name]


class Unit(Weapon):
    """The first weapon, and the target that all of them share."""

    PROFILE = Weapon

    toughness: int | None = parameter(
        "int", "Toughness", "the target's toughness", minimum=1, usual=(1, 14), common=True
    )
    save: int = _of_each_model("save")
    wounds: int = _of_each_model("wounds")
    models: int | None = parameter(
        "int", "Models", "the unit's size; endless if absent", minimum=1, usual=(1, 20), common=True
    )
    invulnerable: int | None = _of_each_model("invulnerable")
    feel_no_pain: int | None = _of_each_model("feel_no_pain")
    feel_no_pain_mortal: int | None = _of_each_model("feel_no_pain_mortal")
    target_keywords: str | None = parameter(
        "text", "Target keywords", "the target's keywords, with commas, for Anti"
    )
    cover: bool = parameter("flag", "Cover", "+1 to armour saves; in edition 11, skill is 1 worse")
    halve_damage: bool = parameter("flag", "Halve damage", "halve each attack's damage")
    damage_reduction: int = parameter(
        "int",
        "Damage reduction",
        "taken off each attack's damage",
        default=0,
        minimum=0,
        usual=(0, 2),
    )
    stationary: bool = parameter("flag", "Stationary", "the attackers did not move, for Heavy")
    charged: bool = parameter("flag", "Charged", "the attackers charged, for Lance")
    unseen: bool = parameter("flag", "Unseen", "the target is out of sight, for Indirect Fire")
    command_reroll: bool = parameter(
        "flag", "Command Re-roll", "one re-roll of a hit, wound or damage roll, spent at its best"
    )
    order: str = parameter(
        "choice",
        "Firing order",
        "the order of the profiles",
        default="given",
        names={"given": "as given", "best": "best"},
    )
    points: int | None = parameter(
        "int", "Points", "the attackers' cost, for damage per 100 points", minimum=1, usual=(5, 500)
    )
    edition: int = parameter("int", "Edition", "the rules used", default=10, minimum=10, maximum=11)
    groups: tuple[Group, ...] = parameter(
        "profiles",
        "Other models",
        "further kinds of model in the target",
        holds=Group,
        item="Group",
    )
    leader: Leader | None = parameter(
        "profile", "Leader", "one more model, after all the others", holds=Leader
    )
    all: Params = profiles.all_parameter(_AnyWeapon)
    then: tuple[Weapon, ...] = parameter(
        "profiles", "Then", "further weapons at the same target", holds=Weapon, item="Attack"
    )

    @property
    def weapons(self) -> tuple[Weapon, ...]:
        return (self, *self.then)

    @property
    def is_mixed(self) -> bool:
        return bool(self.groups or self.leader)

    def changed(self) -> dict[str, Any]:
        return super().changed() | {"edition": self.edition}

    def check(self) -> None:
        super().check()
        if any(weapon.strength for weapon in self.weapons):
            self.require("toughness", "unless {wound_on} is given")
        if any(weapon.blast for weapon in self.weapons):
            self.require("models", "with blast")
        for name in ("groups", "leader", "command_reroll"):
            if getattr(self, name):
                self.require("models", "with {" + name + "}")
        if self.unseen and self.edition == 11:
            hint = phrase("leave it out, and give cover or {hit_mod} yourself")
            raise misfit("unseen", "Indirect Fire is not modelled in edition 11", hint)
        if self.order == "best":
            message, remedy = "best tries up to {} profiles", "merge those that are alike"
            with within("order"):
                limits.check(len(self.weapons), limits.ORDERED_PROFILES, message, remedy)
        for rule in self._beyond_command_reroll() if self.command_reroll else ():
            says = phrase("cannot go with {}", rule)
            raise refusal("command_reroll", says, "leave one out", "value")

    def _beyond_command_reroll(self) -> Iterator[str]:
        yield from (name for name in ("groups", "leader") if getattr(self, name))
        if self.order == "best":
            yield "order=best"
        for number, w in enumerate(self.weapons):
            rolls = w.attacks, w.rapid_fire, w.damage, w.mortal_wounds
            rules = {
                Name("sustained_hits"): w.sustained_hits.most != 0,
                Name("devastating_wounds"): w.devastating_wounds,
                Name("reroll_one"): w.reroll_one,
                "dice for strength": w.strength and w.strength.least != w.strength.most,
                "a roll that has no end": any(roll and roll.most is None for roll in rolls),
            }
            where = profiles.where(number, w.name)
            yield from (phrase("{}{}", rule, where) for rule in rules if rules[rule])


def _text(settings: Settings, name: str) -> str:
    """A parameter that others depend on, ahead of its turn to be read."""
    given = settings.given.get(name, "")
    text: str = values.read(settings.PARAMETERS[name], given, OddsCache())
    return text

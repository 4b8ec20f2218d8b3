"""The constants that all NPCs share."""

from attrs import frozen

from rtsai.core.settings import Seconds, setting


def _metres(description: str, default: float) -> float:
    metres: float = setting(description, default=default, minimum=0, maximum=10_000)
    return metres


def _seconds(description: str, default: float) -> float:
    seconds: float = setting(description, default=default, minimum=0, maximum=86_400)
    return seconds


@frozen(kw_only=True)
class Rules:
    noise_range: float = _metres("The farthest that any shot or blast is heard.", 60)
    sight_range: float = _metres("The farthest that a witness sees a body or a deed.", 30)
    aim_range: float = _metres("A weapon is a threat when it is aimed from this near.", 12)
    guard_range: float = _metres("A bodyguard's alert is a threat from this near.", 25)
    meet_range: float = _metres("A player who comes this near has walked up.", 3)
    follow_distance: float = _metres("How far behind its leader an NPC walks.", 2)
    leave_range: float = _metres("A leader beyond this is leaving its hostage behind.", 30)
    leave_seconds: Seconds = _seconds("How long until a hostage left behind is abandoned.", 8)
    hide_seconds: Seconds = _seconds("How long an NPC hides after the last threat.", 30)
    call_seconds: Seconds = _seconds("How long a call to the police takes.", 6)
    untie_seconds: Seconds = _seconds("How long the key is held to untie a hostage.", 1)
    patience_seconds: Seconds = _seconds("How long a driver waits behind a standing car.", 6)
    cruise_speed: float = setting(
        "The speed on a route, in metres a second.", default=12, minimum=1, maximum=200
    )
    grip: float = setting(
        "How hard a driver plans to brake and corner, in metres a second squared.",
        default=5,
        minimum=0.5,
        maximum=50,
    )
    lane: float = setting(
        "From a road's centre line to the middle of a lane; below zero to drive on the left.",
        default=2.5,
        minimum=-20,
        maximum=20,
    )
    think_seconds: Seconds = setting(
        "From one think of an NPC on foot to the next.", default=0.25, minimum=0, maximum=10
    )
    drive_seconds: Seconds = setting(
        "From one think of a driver to the next.", default=0.1, minimum=0, maximum=2
    )

"""How long ago something was, in words."""

from folkmind.prompt.wording import Wording


def time_label(timestamp: int, now: float, wording: Wording) -> str:
    days = wording.calendar.days_ago(timestamp, now)
    if days < 1:
        return wording.fill("today")
    if days < 2:
        return wording.fill("yesterday")
    if days < 7:
        return wording.fill("days_ago", count=days)
    return wording.fill("one_week_ago") if days < 14 else wording.fill("weeks_ago", count=days // 7)

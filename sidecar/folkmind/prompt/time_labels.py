"""How long ago something was, in words."""

from folkmind.memory.ranking import DAY


def time_label(timestamp: int, now: float) -> str:
    days = int((now - timestamp) // DAY)
    if days < 1:
        return "Today"
    if days < 2:
        return "Yesterday"
    if days < 7:
        return f"{days} days ago"
    return "1 week ago" if days < 14 else f"{days // 7} weeks ago"

"""Whether the computer runs on its battery."""

from cachetools.func import ttl_cache


@ttl_cache(ttl=20)
def on_battery() -> bool:
    import psutil  # here, to keep the launch quick

    try:
        battery = psutil.sensors_battery()
    except (AttributeError, OSError, ValueError):  # a system that does not tell
        return False
    return battery is not None and battery.power_plugged is False

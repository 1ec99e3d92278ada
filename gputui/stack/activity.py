"""Whether a device works. It is idle only where readings show that."""

from typing import Literal

from msgspec.structs import replace

from gputui.evidence.figures import Figures, Sample, Track, device_id, devices

Activity = Literal["busy", "quiet", "idle", "unknown"]
IDLE_AFTER_S = 60
HISTORY = 30
# A CUDA context takes more, and an empty MIG device shows less.
_EMPTY_MIB = 50


def followed(earlier: Figures | None, figures: Figures) -> Figures:
    """The new figures with their history. After a pause, nobody knows what happened in between."""
    gap = (figures.taken - earlier.taken).total_seconds() if earlier else -1
    if earlier is None or earlier.source != figures.source or not 0 <= gap <= earlier.good_for_s:
        earlier = replace(figures, tracks={})
    handed_over = {claim.device for claim in set(earlier.claims) ^ set(figures.claims)}
    tracks = {}
    for gpu, mig in devices(figures.nvml):
        name, device = device_id(gpu, mig), mig or gpu
        past = earlier.tracks.get(name, Track())
        sample = Sample(figures.taken, device.utilization_pct, device.memory_used_mib)
        since = past.quiet_since if past.quiet_since and name not in handed_over else figures.taken
        working = bool(sample.utilization_pct or (mig is None and gpu.video_pct))
        quiet = sample.utilization_pct == 0 and not working
        tracks[name] = Track((*past.samples, sample)[-HISTORY:], since if quiet else None, working)
    return replace(figures, tracks=tracks)


def quiet_for(track: Track) -> float | None:
    return (track.samples[-1].time - track.quiet_since).total_seconds() if track.quiet_since else None


def activity(track: Track, has_processes: bool, lag_s: float) -> Activity:
    """One reading of 0% proves little, as a job rests between batches. Holding no memory at all does."""
    if track.working:
        return "busy"
    used = track.samples[-1].memory_used_mib
    if used is not None and used < _EMPTY_MIB and not has_processes:
        return "idle"
    if (quiet := quiet_for(track)) is None:
        return "unknown"
    # Within its own interval, an exporter only repeats itself.
    return "idle" if quiet >= max(IDLE_AFTER_S, 2 * lag_s) else "quiet"

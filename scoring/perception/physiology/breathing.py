"""Breaths from a respiration belt."""

import neurokit2
import numpy as np
from scipy.signal import detrend

from scoring.perception.physiology.names import BREATH_SPREAD, BREATHING_RATE
from scoring.perception.physiology.stretches import Needs, Unmeasurable, only_rounding, unbroken

NEEDS = Needs(least_rate=2, least_seconds=12, bridged_seconds=0.5, working_rate=16)
RATE = NEEDS.working_rate
BREATH_SECONDS = (1, 20)
DRIFT_HZ, FASTEST_HZ = 0.1, 1
LEAST_SLOW_SHARE = 0.75  # of the power; a loose belt gives noise at every frequency
LEAST_BREATHS, LEAST_FOR_SPREAD = 2, 4


def breathing_measures(values: np.ndarray, rate: float) -> dict[str, float | str]:
    found = [_breath_lengths(wave) for _, wave in unbroken(values, rate, NEEDS)]
    lengths = np.concatenate(found)
    if len(lengths) < LEAST_BREATHS:
        raise Unmeasurable(f"It needs {LEAST_BREATHS} whole breaths that stand out from noise.")
    too_few = f"It needs {LEAST_FOR_SPREAD} whole breaths."
    return {
        BREATHING_RATE: 60 / lengths.mean(),
        BREATH_SPREAD: lengths.std(ddof=1) if len(lengths) >= LEAST_FOR_SPREAD else too_few,
    }


def _breath_lengths(wave: np.ndarray) -> np.ndarray:
    steady = neurokit2.signal_filter(detrend(wave), RATE, lowcut=DRIFT_HZ)
    clean = neurokit2.signal_filter(steady, RATE, highcut=FASTEST_HZ)
    if only_rounding(clean, wave) or clean.var() <= LEAST_SLOW_SHARE * steady.var():
        return np.empty(0)
    try:
        peaks = neurokit2.rsp_findpeaks(clean, RATE)["RSP_Peaks"]
    except IndexError, ValueError:  # how it says that there is no whole breath
        return np.empty(0)
    lengths = np.diff(peaks) / RATE
    return lengths[(lengths >= BREATH_SECONDS[0]) & (lengths <= BREATH_SECONDS[1])]

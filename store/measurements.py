"""What a production record can hold."""

PHASES = ("gas", "water", "oil")  # in the order of every phase axis. Oil includes condensate
PRESSURES = ("tubing_pressure", "casing_pressure", "bottomhole_pressure")
MEASUREMENTS = (*PHASES, "hours_on", *PRESSURES)

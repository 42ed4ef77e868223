"""Which phases a well has made, or may still make."""

from wells.modelling.field.planned import Planned
from wells.store.catalogue import Producer


def _reports_no_gas_yet(well: Producer) -> bool:
    """An oil well without gas is not waiting for any."""
    return not well.gas_total and well.last_idle is not None and not well.last_oil


def awaits_gas(well: Producer) -> bool:
    """Return whether any gas is still to come. That includes a planned well, which reports nothing."""
    return not well.gas_total and not well.last_oil and has_phase(well, "gas")


def is_dewatering(well: Producer) -> bool:
    return awaits_gas(well) and well.first_flow is not None


def has_phase(well: Producer, phase: str) -> bool:
    """Regulators leave an idle well's volumes blank, so one that has not started may make any phase."""
    if isinstance(well, Planned) or well.total(phase) is not None:
        return True
    return _reports_no_gas_yet(well) and (phase == "gas" or not well.first_flow)

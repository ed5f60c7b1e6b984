"""The faces of a report, one module a format. A renderer computes no statistic."""

from conjucheck.render.files import check_destination

__all__ = ["check_destination"]

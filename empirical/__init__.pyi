from .statistics import Estimate as Estimate

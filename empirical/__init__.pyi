from .audit.models.estimators import Pooled as Pooled
from .audit.models.networks import TorchFedAvg as TorchFedAvg
from .audit.models.training_set import TrainingSet as TrainingSet
from .audit.plans import make_plan as make_plan
from .experiment import run_experiment as run_experiment
from .statistics import Estimate as Estimate
from .statistics import estimate_mean as estimate_mean
from .trials.execution import Execution as Execution

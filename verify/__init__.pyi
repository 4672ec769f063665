from .claim import Claim as Claim

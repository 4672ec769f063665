"""The symbols that the D-SVM formulas share."""

import sympy

n, K, M, r = sympy.symbols("n K M r", positive=True)
theta, rho, sigma, Delta = sympy.symbols("theta rho sigma Delta", positive=True)
b = sympy.Symbol("b", nonnegative=True)
train_risk = sympy.Symbol(r"\hat{L}", nonnegative=True)

# One client's rate and distortion, and the free parameters of the ways to compress its model.
R, epsilon = sympy.symbols("R epsilon", nonnegative=True)
m, N, f, z, u, tau, nu = sympy.symbols("m N f z u tau nu", positive=True)

# The paper's proofs aim at this distortion, and keep this much of the margin.
BUDGET = 1 / (n * K ** sympy.Rational(3, 2))
LOG_BUDGET = sympy.log(1 / BUDGET)
SHRUNK_MARGIN = theta * (1 - 1 / n)
